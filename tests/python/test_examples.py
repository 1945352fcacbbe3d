import re
import runpy
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
matplotlib.use("agg")


@pytest.fixture
def numbers_printed_by(tmp_path, monkeypatch, capsys):
    def run(name, *words):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *words])
        runpy.run_path(str(ROOT / f"examples/python/{name}.py"), run_name="__main__")
        assert (tmp_path / f"{name}.png").exists()
        return [float(word) for word in capsys.readouterr().out.split() if word[0].isdigit()]

    return run


def test_crack_speed_rises_with_stored_energy_and_stays_below_rayleighs(numbers_printed_by):
    stored, speed, spread = np.reshape(numbers_printed_by("crack_speed", "--seeds=2", "--cells", "96", "24"), (4, 3)).T
    strain = np.array([0.015, 0.018, 0.021, 0.024])
    assert stored == pytest.approx(0.5 * 3.24e9 / (1 - 0.35**2) * strain**2 * 4e-3 / 352, abs=0.005)  # as printed
    assert 0 < speed[0] < speed[1] < speed[2] < speed[3] < 939
    assert spread.min() > 0


def test_a_fit_finds_the_law_that_made_the_curve(numbers_printed_by):
    assert numbers_printed_by("fit_law") == pytest.approx([3e6, 80], rel=0.02)  # the noise of one point


def test_opening_control_follows_a_snap_back(numbers_printed_by):
    peak, retreat, energy = numbers_printed_by("opening_control")
    assert peak == pytest.approx(3e6 * 0.05**2, rel=0.01)
    # The bar's elongation at the peak, less the crack's final opening.
    assert retreat == pytest.approx(3e6 * 0.6 / 30e9 - 2 * 75 / 3e6, rel=0.05)
    assert energy == pytest.approx(75, rel=0.001)


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(block.replace("8e-6", "1e-7"), names)
    assert [result.summary["status"] for result in names["results"]] == ["finished"] * 4
