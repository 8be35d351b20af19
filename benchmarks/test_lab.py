"""The lab, once over generated levels."""

import json

import pytest

from benchmarks.lab import report, runs, tune
from benchmarks.lab.__main__ import main
from benchmarks.lab.variants import ABLATIONS, variant_of
from benchmarks.level_sets import generated
from sokoban._search.config import CONFIG


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = tmp_path_factory.mktemp("lab")
    levels = generated(16, 16, 12, boxes=16, style="rooms")
    (store / "levels.xsb").write_text("\n\n".join(map(str, levels)))
    return store


def lab(store, capsys, *words):
    main([str(store / "levels.xsb"), "--store", str(store), *words])
    return capsys.readouterr().out


def test_it_compares_variants_and_runs_nothing_twice(store, capsys, monkeypatch):
    crippled = "no-fess+no-parts+push.heuristic_weight=0"
    words = ["--variant", crippled, "--seeds", "1", "--list"]
    first = lab(store, capsys, *words, "--limit", "0.1")
    assert f"{crippled} lost: levels.xsb " in first
    assert "is more than what luck does" in first
    monkeypatch.setattr(runs, "WORKER", "missing")
    assert lab(store, capsys, *words, "--limit", "0.1") == first
    assert lab(store, capsys, *words, "--limit", "0.001") != first


@pytest.mark.parametrize("words", [["--task", "pushes"], ["--task", "improve-moves", "--clock"]])
def test_it_runs_other_tasks_and_draws_the_plot(store, capsys, words):
    plot = store / "cactus.svg"
    assert "/4 " in lab(store, capsys, *words, "--limit=0.05", "--every=3", f"--plot={plot}")
    assert "default" in plot.read_text()


def test_the_tuner_resumes_and_prints_a_variant(store, capsys):
    def tuned(steps):
        words = [store / "state.json", store / "levels.xsb", "--store", store, "--steps", steps]
        tune.main([*map(str, words), "--setting=fess.first_round", "--setting=fess.weights"])
        return capsys.readouterr().out

    untouched, first = tuned(0), tuned(40)
    assert first != untouched
    assert tuned(40) == first
    variant = variant_of(first.strip().replace("\n", "+"), store, False)
    assert variant.config["fess"]["weights"].keys() == CONFIG["fess"]["weights"].keys()


def test_every_ablation_changes_a_setting(store):
    for name in ABLATIONS:
        assert variant_of(name, store, False).config != json.loads(json.dumps(CONFIG))
    with pytest.raises(ValueError, match="neither"):
        variant_of("fess.no_such_setting=1", store, False)


def test_the_sign_test():
    assert (report.chance(0, 0), report.chance(5, 0), report.chance(1, 9)) == (1, 1 / 16, 22 / 1024)


def test_variants_that_prove_different_optima_are_an_error():
    results = {moves: [runs.Run(1, "solved", 0, 0, 0, moves, 3)] for moves in (7, 9)}
    runs.check_proofs(results, "pushes", ["level"])
    with pytest.raises(RuntimeError, match="disagree on level"):
        runs.check_proofs(results, "moves", ["level"])
