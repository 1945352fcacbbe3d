import pickle
from pathlib import Path

import numpy as np
import pytest

import cleave

PLATE = """
[mesh]
generate = "rectangle"
size = [1, 1]
cells = [2, 2]

[[material]]
young = 1
poisson = {poisson}
density = 1

[[boundary]]
on = "top"
velocity_y = 1e-3
amplitude = {{ file = "pulse.csv" }}

[time]
end = 1
"""


def test_keys_are_those_of_set():
    case = cleave.Case("notched_bar")
    assert case["mesh.cells"] == [192, 48]
    assert case["cohesive.strength"] == case["cohesive.0.strength"] == case["cohesive[0].strength"] == 129.6e6
    case["probe.0"] = {"name": "tip", "at": (2e-3, 2e-3)}
    case["mesh.cells.1"] = np.int32(4)
    del case["cohesive.scatter"]
    keys = case.to_dict()
    assert keys["probe"] == [{"name": "tip", "at": [2e-3, 2e-3]}]
    assert keys["mesh"]["cells"] == [192, 4]
    assert "cohesive.scatter" not in case
    with pytest.raises(KeyError):
        case["time.start"]
    assert case.to_dict() == keys


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["time", "safety"], "safety: the case does not set this key, so any default applies.* sets end, step."),
        (["cohesive", 0, "law"], "law: .*default applies.* sets .*strength"),
        (["time.safety"], "time.safety: .*default applies. The table time sets end, step."),
        (["cohesive[0].law"], "default applies. The table cohesive.0 sets .*strength"),
        (["static"], "static: .*default applies. The case sets .*mesh"),
        (["static.solver"], "static.solver: .*default applies. The case sets .*mesh"),
        (["cohesive.1.law"], "does not set this entry.*cohesive has 1"),
        (["time.end.soon"], "time.end holds no keys"),
    ],
)
def test_a_key_that_is_not_set_says_so(keys, message):
    value = cleave.Case("notched_bar").copy()
    with pytest.raises(KeyError, match=message):
        for key in keys:
            value = value[key]


def test_a_key_that_is_not_set_can_be_asked_for(bar):
    assert "safety" not in bar["time"]
    assert (bar["time"].get("safety"), bar.get("time.safety", 2), bar.get("time.end")) == (None, 2, 4e-6)


def test_a_mesh_in_memory_is_not_taken_for_a_default(pulled, square):
    pulled["mesh"] = square
    with pytest.raises(KeyError, match=r"case\.mesh"):
        pulled["mesh"]


def test_a_table_can_be_changed_in_place(bar):
    bar["time"]["step"] = 1e-8
    assert cleave.check(bar)["steps"] == 400


def test_a_key_that_is_set_displaces_its_rival(bar):
    for case in (cleave.Case("notched_bar"), cleave.Case(bar.to_dict())):
        case["mesh.element_size"] = 1e-3
        assert cleave.check(case)["elements"] < 4 * 32 * 8


def test_dict_copy_and_pickle_give_the_same_run_and_stay_apart(bar):
    others = [cleave.Case(bar.to_dict()), bar.copy(), pickle.loads(pickle.dumps(bar))]
    expected = cleave.run(bar).summary["state_hash"]
    bar["cohesive.strength"] = 1e8
    assert [cleave.run(case).summary["state_hash"] for case in others] == [expected] * 3
    assert cleave.run(bar).summary["state_hash"] != expected


def test_a_file_keeps_its_lines_and_its_folder(tmp_path, monkeypatch):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/plate.toml").write_text(PLATE.format(poisson=0.7))
    (tmp_path / "cases/pulse.csv").write_text("time,value\n0,0\n1,1\n")
    monkeypatch.chdir(tmp_path)
    case = cleave.Case(Path("cases/plate.toml"))
    with pytest.raises(cleave.BadInput, match=r"plate.toml:9: material.poisson"):
        cleave.check(case)
    case["material.poisson"] = 0.3
    monkeypatch.chdir("/")
    assert cleave.check(case)["elements"] == 16
    case["boundary.amplitude.file"] = "pulse.csv"
    with pytest.raises(cleave.BadInput, match=r"no file /pulse.csv.*relative to the working folder"):
        cleave.check(case)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("time.ned", 1, r"^time.ned: .*Did you mean .end."),
        ("time.end", float("nan"), "^time.end: "),
        ("time.end", "soon", "^time.end: "),
        ("time.end", 1j, "cannot hold a value of type complex"),
        ("seed", 2**70, "over 63 bits"),
        ("boundary.amplitude", np.sin, "Write a formula as text"),
        ("title", "\udc80", "not text"),
        ("time", {1: 2}, "not text"),
        ("time..end", 1, "is not a key"),
        (3, 1, "is not a key"),
        ("boundary.5.fixed", True, "no entry 5"),
        ("time.end.soon", 1, "holds no keys"),
        ("mesh", "plate.msh", r"mesh.file"),
        ("mesh.cells", np.ones((2, 2)), "^mesh.cells"),
    ],
)
def test_a_bad_key_or_value_is_named(bar, key, value, message):
    with pytest.raises(cleave.BadInput, match=message):
        bar[key] = value
        cleave.check(bar)


def test_what_is_no_case_is_refused():
    endless = {}
    endless["time"] = endless
    for source in ("notched_bat", "", "a\0b", 7, None, endless):
        with pytest.raises(ValueError, match=r"\w"):
            cleave.Case(source)


def test_every_example_opens():
    assert len(cleave.examples()) > 20
    for name, title in cleave.examples().items():
        assert cleave.Case(name)["title"] == title


def test_a_key_is_no_attribute(bar):
    with pytest.raises(AttributeError):
        bar.seed = 3
