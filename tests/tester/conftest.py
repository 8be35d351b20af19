import os

import pytest

from tests import process


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    """`sokoban test` saves a failure's input where it runs."""
    monkeypatch.setenv("PYTHONPATH", str(process.ROOT), prepend=os.pathsep)
    monkeypatch.setattr(process, "ROOT", tmp_path)
