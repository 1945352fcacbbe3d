"""The specimens' isolation from the caller's process, and their errors."""

import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from specimen_samples import make, sample

import cleave
from cleave.specimens import Disc, JointSet, Rectangle
from cleave.specimens.meshing import MISSING_LIBRARIES


def is_same(one, other):
    return (
        np.array_equal(one.points, other.points)
        and np.array_equal(one.cells, other.cells)
        and all(np.array_equal(one.groups[name], other.groups[name]) for name in one.groups)
    )


def run_python(code, **options):
    path = os.pathsep.join(sys.path)
    return subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, timeout=60, **options)


# The caller's process


def test_the_users_gmsh_session_and_interrupt_handler_neither_matter_nor_change():
    expected = sample("grains", 0)
    gmsh = pytest.importorskip("gmsh")
    handler = signal.getsignal(signal.SIGINT)
    gmsh.initialize(interruptible=False)
    try:
        gmsh.model.add("mine")
        gmsh.model.occ.addDisk(0, 0, 0, 1, 1)
        gmsh.model.occ.synchronize()
        gmsh.option.setNumber("Mesh.RecombineAll", 1)
        gmsh.option.setNumber("Mesh.MeshSizeMax", 0.3)
        assert is_same(make("grains", seed=0), expected)
        assert (gmsh.model.getCurrent(), gmsh.model.getEntities(2)) == ("mine", [(2, 1)])
        assert gmsh.option.getNumber("Mesh.MeshSizeMax") == 0.3
        assert signal.getsignal(signal.SIGINT) is handler
    finally:
        gmsh.finalize()


def test_threads_get_the_meshes_that_they_would_alone():
    kinds = ["grains", "joints", "round aggregates"]
    with ThreadPoolExecutor(3) as pool:
        meshes = list(pool.map(lambda kind: make(kind, seed=0), kinds))
    assert all(is_same(mesh, sample(kind, 0)) for mesh, kind in zip(meshes, kinds, strict=True))


def test_importing_cleave_loads_neither_gmsh_nor_scipy():
    run_python("import sys, cleave; assert not {'gmsh', 'scipy'} & set(sys.modules)", check=True)


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("import ctypes; ctypes.CDLL('libGLU.so.999')", ["libGLU.so.999", MISSING_LIBRARIES]),
        ("import os; os._exit(9)", ["Gmsh stopped with status 9"]),
    ],
)
def test_a_gmsh_that_cannot_load_or_dies_is_reported(module, words, tmp_path, monkeypatch):
    (tmp_path / "gmsh.py").write_text(module)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "gmsh", raising=False)
    with pytest.raises(cleave.RunFailed) as caught:
        make("bedding")
    assert all(word in str(caught.value) for word in words)


# Bad arguments


def one_set(**changes):
    return {"sets": [JointSet(**({"dip": 0, "spacing": 4} | changes))]}


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("grains", {"outline": (30, 24)}, r"Use Rectangle\(width, height\)"),
        ("grains", {"element_size": math.nan}, "element_size: nan is not a length"),
        ("grains", {"element_size": "1"}, "element_size: '1' is not a length"),
        ("grains", {"element_size": 4e-4}, r"about 1.2e\+10 triangles.*Raise it to 0.0137"),
        ("grains", {"element_size": 7}, "height: 24 is too small.*lower element_size to 6"),
        ("grains", {"grain_size": 1}, "Raise it to 2, or lower element_size to 0.5"),
        ("grains", {"grain_size": 1e3}, "leaves the specimen one grain"),
        ("grains", {"grain_size": 1e9}, "one unit"),
        ("grains", {"regularity": 0.9}, "regularity: 0.9 is out of range"),
        ("grains", {"seed": -1}, "seed: -1"),
        ("grains", {"seed": None}, "seed: None"),
        ("grains", {"phases": {"a": 0.5, "b": 0.6}}, "add up to 1.1"),
        ("grains", {"phases": {"Top": 1}}, "already a group called 'Top'"),
        ("grains", {"phases": {"a": 1e-6, "b": 1 - 1e-6}}, "'a' got none"),
        ("grains", {"embed": {"cut": [(0, 0), (31, 5)]}}, "outside the specimen"),
        ("grains", {"embed": {"cut": [(2, 0), (9, 0)]}}, "runs along the outline"),
        ("grains", {"embed": {"cut": [(2, 2), (2, 2)]}}, "shorter than an element"),
        ("grains", {"embed": [[(2, 2), (5, 5)]]}, "give a dict"),
        ("round aggregates", {"fraction": 0.95}, "do not fit"),
        ("round aggregates", {"fraction": 0.68}, "do not fit"),
        ("round aggregates", {"fraction": 0}, "less than one aggregate"),
        ("round aggregates", {"fraction": 40}, "from 0 to 1"),
        ("round aggregates", {"gap": 0.1}, "gap: 0.1 is too small"),
        ("round aggregates", {"gap": 13, "fraction": 0.005}, "do not fit"),
        ("round aggregates", {"diameters": (8, 2)}, "wrong order"),
        ("round aggregates", {"diameters": 4}, "not a pair"),
        ("round aggregates", {"aspect": 2}, "shape='polygonal'"),
        ("round aggregates", {"grading": [(3, 0), (8, 1)]}, "do not span"),
        ("round aggregates", {"grading": [(2, 1), (8, 0)]}, "out of order"),
        ("round aggregates", {"grading": [(1, 1), (9, 1)]}, "no particle"),
        ("round packing", {"diameters": (3, 20)}, "over half"),
        ("round packing", {"diameters": (-3, 5)}, "not a length"),
        ("round packing", {"shape": "square"}, "not a shape"),
        ("bedding", {"dip": math.inf}, "^dip: inf"),
        ("bedding", {"spacing": 1e6}, "no line of 'bedding'.*`through`"),
        ("joints", {"sets": []}, "not a list of joint sets"),
        ("joints", {"sets": [JointSet(dip=0, spacing=2)] * 3}, "more joints than the mesh can follow"),
        ("joints", one_set(persistence=0.5), r"sets\[0\].length: a persistence under 1 needs"),
        ("joints", one_set(length=5), "have no ends"),
        ("joints", one_set(persistence=0.95, length=5), "too short for the mesh"),
        ("joints", one_set(through=(40, 0)), "outside the specimen"),
        ("joints", one_set(name="set*"), "cannot name a group"),
    ],
)
def test_bad_arguments_are_refused_quickly_with_their_cause(kind, changes, message):
    start = time.process_time()
    with pytest.raises(cleave.BadInput, match=message):
        make(kind, **changes)
    assert time.process_time() - start < 3


@pytest.mark.parametrize("size", [0, -1, math.nan, math.inf, None])
def test_an_outline_needs_lengths(size):
    with pytest.raises(cleave.BadInput, match="height"):
        Rectangle(1, size)
    with pytest.raises(cleave.BadInput, match="radius"):
        Disc(size)
