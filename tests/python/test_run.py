import concurrent.futures
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest
import pyvista

import cleave


def assert_same_arrays(one, other):
    assert list(one) == list(other)
    for name in one:
        np.testing.assert_array_equal(one[name], other[name], err_msg=name, strict=True)


def assert_same_frames(one, other):
    assert one.time == other.time
    np.testing.assert_array_equal(one.points, other.points, strict=True)
    for part in ("blocks", "point_data", "cell_data"):
        assert_same_arrays(getattr(one, part), getattr(other, part))


def hash_of(case):
    return cleave.run(case, threads=2).summary["state_hash"]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("notched_bar", {"mesh.cells": [48, 12], "time.end": 6e-6, "time.step": 8e-9}),
        ("plane_frame", {}),
        ("hypar_membrane", {}),
        ("preloaded_bar", {"mesh.cells": [16, 4], "time.end": 1e-7}),
    ],
)
def test_a_run_in_memory_has_the_bits_of_the_commands_folder(name, keys, command, tmp_path, monkeypatch):
    command("run", name, *(f"--set={key}={value}" for key, value in keys.items()), "--output", "out")
    written = cleave.load(tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    case = cleave.Case(name)
    case.update(keys)
    result = cleave.run(case)
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    assert result.summary["state_hash"] == written.summary["state_hash"]
    assert result.summary.keys() == written.summary.keys()
    assert result.tables == written.tables
    for table in result.tables:
        assert_same_arrays(getattr(result, table), getattr(written, table))
    assert_same_frames(result.frame(), written.frame())
    assert_same_frames(result.frame(-1), written.frame(-1))


def test_the_tables_and_the_frame_agree(bar, tmp_path):
    result = pickle.loads(pickle.dumps(cleave.run(bar, tmp_path / "out")))
    frame = result.frame()
    assert result.history["fracture"][-1] == result.summary["energy"]["fracture"] > 0
    assert len(result.cracks["x"]) == result.summary["cohesive_broken"] == (frame.cracks.broken_at >= 0).sum() > 0
    assert np.bincount(frame.fragment).tolist() == result.fragments["elements"].tolist()
    assert frame.stress.shape == (result.summary["nodes"], 4)
    assert_same_frames(frame.cracks, result.frame(-1).cracks)
    assert len(result.frame_times) == 5
    first = result.frame(0)
    assert first.displacement[:, 1] == pytest.approx(0.04 * (first.points[:, 1] - 2e-3))
    assert len(first.cracks.cells) == 0
    with pytest.raises(cleave.BadInput, match="from -5 to 4"):
        result.frame(5)

    written = pyvista.read(tmp_path / "out/frames/bulk_00004.vtu")
    for converted in (frame.to_pyvista(), pyvista.from_meshio(frame.to_meshio())):
        np.testing.assert_array_equal(converted.cells, written.cells)
        for name in [*written.point_data, *written.cell_data]:
            np.testing.assert_array_equal(converted[name], written[name])


def test_names_stay_text_in_the_history(bar):
    bar["boundary.name"] = '=grip, "upper"'
    assert '=grip, "upper".fy' in cleave.run(bar).history


def test_an_earlier_run_is_kept_unless_told(bar, tmp_path):
    cleave.run(bar, tmp_path)
    with pytest.raises(cleave.BadInput, match="overwrite=True"):
        cleave.run(bar, tmp_path)
    bar["seed"] = 2
    assert (
        cleave.run(bar, tmp_path, overwrite=True).summary["state_hash"] == cleave.load(tmp_path).summary["state_hash"]
    )


def test_a_folder_that_is_no_result_is_refused(bar, tmp_path):
    with pytest.raises(cleave.BadInput, match=r"no summary\.json"):
        cleave.load(tmp_path)
    cleave.run(bar, tmp_path)
    last = tmp_path / "frames/bulk_00004.vtu"
    last.write_bytes(last.read_bytes()[:20000])
    with (tmp_path / "history.csv").open("a") as history:
        history.write("1,2\n")
    with pytest.raises(cleave.BadInput, match="bulk_00004"):
        cleave.load(tmp_path).frame()
    with pytest.raises(cleave.BadInput, match=r"history\.csv"):
        _ = cleave.load(tmp_path).history


def test_ctrl_c_leaves_a_checkpoint_that_resumes_to_the_same_bits(bar, tmp_path):
    def press(fraction):
        if fraction > 0.3:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        cleave.run(bar, tmp_path, progress=press)
    assert cleave.load(tmp_path).summary["status"] == "interrupted"
    assert cleave.run(bar, tmp_path, resume=True).summary["state_hash"] == hash_of(bar)


@pytest.mark.parametrize("endless", [{"time.end": 1.0}, {"mesh.cells": [96, 24], "static": {"solver": "relaxation"}}])
def test_other_threads_run_meanwhile_and_can_interrupt(bar, endless):
    bar.update(endless | {"time.end": 1.0})
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        cleave.run(bar, progress=False)


def test_threads_and_forked_processes_give_the_same_bits(bar):
    bar.update({"mesh.cells": [128, 32], "time.end": 1e-7})  # large enough to start OpenMP's threads
    expected = hash_of(bar)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(hash_of, [bar] * 2).get(timeout=300) == [expected] * 2
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        assert list(pool.map(hash_of, [bar] * 3)) == [expected] * 3


def test_progress_is_a_bar_or_a_function(bar, capsys):
    fractions = []
    cleave.run(bar, progress=fractions.append)
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == 1
    assert capsys.readouterr().err == ""
    cleave.run(bar, progress=True)
    assert "100%" in capsys.readouterr().err


def test_warnings_point_at_the_script_and_can_be_errors(bar, tmp_path):
    with pytest.warns(cleave.CaseWarning) as caught:
        result = cleave.run(bar)
    assert sorted(str(warning.message) for warning in caught) == sorted(result.summary["warnings"])
    assert {warning.filename for warning in caught} == {__file__}
    with warnings.catch_warnings(), pytest.raises(cleave.CaseWarning):
        warnings.simplefilter("error")
        cleave.run(bar, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_unstable_run_fails_and_keeps_its_files(bar, tmp_path):
    bar.update({"model.kinematics": "finite", "initial.displacement": [0, "3 * y"], "cohesive": []})
    with pytest.raises(cleave.RunFailed, match="unstable"):
        cleave.run(bar, tmp_path)
    assert cleave.load(tmp_path).summary["status"] == "unstable"


@pytest.mark.parametrize(
    "arguments",
    [
        {"device": "gpu"},
        {"device": 0},
        {"device": "cuda:99"},
        {"threads": 0},
        {"threads": 1.5},
        {"output": 3},
        {"output": ""},
        {"resume": True},
        {"schedule": "fast"},
        {"progress": "yes"},
    ],
)
def test_a_bad_argument_is_named(bar, arguments):
    with pytest.raises(cleave.BadInput, match=f"^{next(iter(arguments))}: "):
        cleave.run(bar, **arguments)


def test_the_package_has_the_command_and_imports_nothing_optional(tmp_path):
    def python(*words):
        return subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert python("-m", "cleave", "--version").stdout == f"cleave {cleave.__version__}\n"
    assert python("-m", "cleave", "run", "no_such_case").returncode == 2
    loaded = python("-c", "import cleave, sys; print(*sys.modules)").stdout.split()
    assert "cleave._core" in loaded
    assert not {"gmsh", "numpy", "scipy", "meshio", "pyvista", "tqdm"} & set(loaded)
    loaded = python("-c", "import cleave, sys; cleave.run, cleave.sweep, cleave.Simulation; print(*sys.modules)")
    assert {"gmsh", "numpy", "scipy", "meshio", "pyvista", "tqdm"} & set(loaded.stdout.split()) == {"numpy"}
    assert set(cleave.__all__) <= set(dir(cleave))
    assert all(hasattr(cleave, name) for name in cleave.__all__)
    assert python("-c", "import cleave; cleave.result.Result").returncode == 0
    assert python("-c", "import cleave; cleave.specimens.Disc(1)").returncode == 0


def test_a_missing_optional_package_is_named(square, monkeypatch):
    monkeypatch.setitem(sys.modules, "meshio", None)
    with pytest.raises(ImportError, match="pip install meshio"):
        square.to_meshio()


def test_a_result_does_not_show_the_frames_of_a_later_run(bar, tmp_path):
    earlier = cleave.run(bar, tmp_path)
    bar["seed"] = 2
    cleave.run(bar, tmp_path, overwrite=True)
    with pytest.raises(cleave.BadInput, match="another run"):
        earlier.frame(0)


@pytest.mark.parametrize(
    "work",
    [
        "cleave.run(case)",
        "cleave.sweep(case, {'seed': [1, 2]})",
        "[s.advance() for s in [cleave.Simulation(case)] * 10**6]",
    ],
)
def test_the_interpreter_can_end_while_a_daemon_thread_runs(work):
    script = f"""
import cleave, threading, time
case = cleave.Case("single_facet")
case["time.end"] = 10
threading.Thread(target=lambda: {work}, daemon=True).start()
time.sleep(0.3)
"""
    ended = subprocess.run(
        [sys.executable, "-Wignore", "-c", script], capture_output=True, text=True, timeout=300, check=False
    )
    assert (ended.returncode, ended.stderr) == (0, "")
