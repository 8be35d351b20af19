import pytest

from sokoban.analysis import oracle


@pytest.fixture(autouse=True)
def _fresh_oracle(monkeypatch):
    monkeypatch.setattr(oracle, "CACHE", oracle.Cache(oracle.CACHE.limit))
    monkeypatch.setattr(oracle.Oracle, "_has_warned", False)


@pytest.fixture
def _no_tables(monkeypatch):
    monkeypatch.setattr(oracle.Oracle, "_table", lambda *_: None)


@pytest.fixture(params=["table", "search"])
def _either_oracle(request):
    if request.param == "search":
        request.getfixturevalue("_no_tables")
