import os
import subprocess

import cleave
import numpy as np
import pytest


@pytest.fixture
def bar():
    """A small notched bar that cracks."""
    case = cleave.Case("notched_bar")
    case.update({"mesh.cells": [32, 8], "initial.displacement": [0, "0.04 * (y - 2e-3)"], "time": {"end": 4e-6}})
    case["output.frames"] = 4
    return case


@pytest.fixture
def pulled():
    """A block that is held at the bottom and pulled at the top, with no mesh yet."""
    return cleave.Case(
        {
            "model": {"kinematics": "small", "plane": "stress", "thickness": 1},
            "material": [{"young": 100.0, "poisson": 0, "density": 1}],
            "boundary": [{"on": "bottom", "fixed": True}, {"on": "top", "traction": [0, 1]}],
            "static": {},
        }
    )


@pytest.fixture
def square():
    """The unit square in 18 triangles."""
    x, y = np.meshgrid(np.linspace(0, 1, 4), np.linspace(0, 1, 4))
    ids = np.arange(16).reshape(4, 4)
    a, b, c, d = (corner.ravel() for corner in (ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]))
    cells = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3)
    return cleave.Mesh(
        np.column_stack([x.ravel(), y.ravel()]),
        cells,
        groups={"top": np.column_stack([ids[-1, :-1], ids[-1, 1:]]), "lowest": np.arange(18) < 6},
        point_groups={"bottom": ids[0]},
        cell_data={"layer": np.arange(18) // 6},
    )


@pytest.fixture
def command(tmp_path):
    """Runs the program that was built without Python."""

    def run(*words):
        subprocess.run([os.environ["CLEAVE_PROGRAM"], *map(str, words)], cwd=tmp_path, check=True, capture_output=True)

    return run
