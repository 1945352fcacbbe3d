import itertools

import numpy as np
import pytest

import cleave


def hashes(results):
    return [result.summary["state_hash"] for result in results]


def test_each_run_has_the_bits_that_it_has_alone(bar):
    results = cleave.sweep(bar, {"cohesive.strength": np.array([1e8, 1.2e8]), "seed": range(2)}, frames=True)
    assert [tuple(result.varied.values()) for result in results] == [(1e8, 0), (1e8, 1), (1.2e8, 0), (1.2e8, 1)]
    assert len(set(hashes(results))) == 4
    for result in results:
        bar.update(result.varied)
        alone = cleave.run(bar)
        assert hashes([result]) == hashes([alone])
        np.testing.assert_array_equal(result.history["fracture"], alone.history["fracture"])
        np.testing.assert_array_equal(result.frame().stress, alone.frame().stress)


def test_a_run_that_fails_does_not_stop_the_others(pulled, square):
    pulled.mesh = square
    pulled["probe"] = {"name": "tip", "at": [1, 1]}
    with pytest.warns(cleave.CaseWarning, match="failed: material.young"):
        soft, failed, stiff = cleave.sweep(pulled, {"material.young": [50, -1, 200]})
    assert [result.history["tip.uy"][-1] for result in (soft, stiff)] == pytest.approx([1 / 50, 1 / 200])
    assert (failed.summary["status"], soft.error) == ("failed", None)
    with pytest.raises(cleave.RunFailed, match=r"material\.young"):
        _ = failed.history


def test_an_interrupted_sweep_resumes(bar, tmp_path):
    def interrupt(fraction):
        if fraction > 0.2:
            raise KeyboardInterrupt

    vary = {"seed": range(6)}
    with pytest.raises(KeyboardInterrupt):
        cleave.sweep(bar, vary, tmp_path, progress=interrupt)
    assert (tmp_path / "sweep.csv").read_text().count("finished") < 6
    resumed = cleave.sweep(bar, vary, tmp_path, resume=True)
    assert hashes(resumed) == hashes(cleave.sweep(bar, vary))
    assert all(len(result.cracks["x"]) == result.summary["cohesive_broken"] for result in resumed)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "names no key"),
        (["seed"], "names no key"),
        ({"seed": 3}, "Give a list"),
        ({"seed": "12"}, "Give a list"),
        ({"seed": []}, "^seed: "),
        ({"seed": [None]}, "cannot hold"),
        ({"sead": [1]}, "seed"),
        ({4: [1]}, "not a key"),
        ({"seed": itertools.count()}, "100,?000"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(bar, vary, message, tmp_path):
    with pytest.raises(cleave.BadInput, match=message):
        cleave.sweep(bar, vary, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_meshes_can_be_varied_and_must_not_change_before_a_resume(pulled, square, tmp_path):
    taller = square.copy()
    taller.points[:, 1] *= 2
    vary = {"mesh": [square, taller], "mesh.order": [1, 2]}
    results = cleave.sweep(pulled, vary, tmp_path, frames=True)
    assert results[2].varied == {"mesh": 1, "mesh.order": 1}
    assert [result.frame().displacement.max() for result in results] == pytest.approx([0.01, 0.01, 0.02, 0.02])
    assert '"name":"mesh","values":["0","1"],"isSeed":true' in (tmp_path / "report.html").read_text()
    assert hashes(cleave.sweep(pulled, vary, tmp_path, resume=True)) == hashes(results)
    taller.points[:, 1] *= 2
    with pytest.raises(cleave.BadInput, match="has changed"):
        cleave.sweep(pulled, vary, tmp_path, resume=True)


def test_a_resumed_sweep_says_which_frames_it_lacks_and_how_to_have_them(bar, tmp_path):
    bar["output.frames"] = 0
    cleave.sweep(bar, {"seed": [1]}, tmp_path / "none")
    with pytest.warns(cleave.CaseWarning, match="1 of these runs had finished before"):
        [result] = cleave.sweep(bar, {"seed": [1]}, tmp_path / "none", resume=True, frames=True)
    with pytest.raises(cleave.BadInput, match="this run wrote none"):
        result.frame()

    bar["output.frames"] = 1
    cleave.sweep(bar, {"seed": [1]}, tmp_path / "one")
    [result] = cleave.sweep(bar, {"seed": [1]}, tmp_path / "one", resume=True)
    assert result.frame().time == result.summary["time"]
