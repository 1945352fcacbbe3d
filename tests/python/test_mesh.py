import contextlib

import meshio
import numpy as np
import pytest
import pyvista

import cleave


def top_displacement(case, mesh):
    case.mesh = mesh
    frame = cleave.run(case).frame()
    return frame.displacement[frame.points[:, 1] == 1, 1]


def test_groups_of_edges_points_and_cells_act_as_a_files_do(pulled, square):
    assert top_displacement(pulled, square) == pytest.approx([0.01] * 7)
    pulled["material.1"] = {"on": "lowest", "young": 50, "poisson": 0, "density": 1}
    pulled["material.2"] = {"on": "layer=2", "young": 25, "poisson": 0, "density": 1}
    assert top_displacement(pulled, square) == pytest.approx([(1 / 50 + 1 / 100 + 1 / 25) / 3] * 7)


@pytest.mark.parametrize("convert", [cleave.Mesh.to_meshio, cleave.Mesh.to_pyvista])
def test_other_libraries_meshes_keep_their_groups(pulled, square, convert):
    pulled["material.1"] = {"on": ["lowest", "layer=2"], "young": 50, "poisson": 0, "density": 1}
    assert top_displacement(pulled, convert(square)).tolist() == top_displacement(pulled, square).tolist()


def test_physical_groups_come_through_meshio(pulled, square, tmp_path):
    blocks = [("line", square.groups["top"]), ("triangle", square.cells), ("line", [[0, 1], [1, 2], [2, 3]])]
    tags = [[1] * 3, [1] * 18, [2] * 3]
    names = {"top": np.array([1, 1]), "body": np.array([1, 2])}
    data = {"gmsh:physical": tags, "gmsh:geometrical": tags}
    meshio.Mesh(square.points, blocks, cell_data=data, field_data=names).write(tmp_path / "a.msh", "gmsh22")
    pulled.update({"material.on": "body", "boundary.0.on": 2})
    assert top_displacement(pulled, meshio.read(tmp_path / "a.msh")) == pytest.approx([0.01] * 7)


def test_quadrilaterals_are_split_only_if_asked(pulled):
    pulled["boundary"] = [{"where": "y < 1e-9", "fixed": True}, {"where": "y > 0.999", "traction": [0, 1]}]
    plane = pyvista.Plane(center=(0.5, 0.5, 0), i_resolution=2, j_resolution=2)
    with pytest.raises(cleave.BadInput, match="split_quads"):
        top_displacement(pulled, plane)
    pulled["mesh.split_quads"] = True
    assert top_displacement(pulled, plane) == pytest.approx([0.01] * 5)


def test_a_mesh_replaces_the_cases_own_with_its_scale(square):
    case = cleave.Case("projectile")
    case["mesh.order"] = 1
    case["mesh.refine"] = 1
    case.mesh = square
    assert case["mesh"] == {"order": 1, "refine": 1}


def test_heat_flows_through_a_solid(pulled):
    solid = pyvista.ImageData(dimensions=(3, 3, 3)).triangulate()
    height = solid.points[:, 2]
    mesh = cleave.Mesh(
        solid.points, {"tetra": solid.cells_dict[10]}, point_groups={"cold": height == 0, "hot": height == 2}
    )
    case = {
        "mesh": mesh,
        "material": {"conductivity": 1},
        "boundary": [{"on": "cold", "temperature": 0}, {"on": "hot", "temperature": 10}],
        "heat": {},
    }
    frame = cleave.run(case).frame()
    assert frame.cells.shape == (solid.n_cells, 4)
    assert frame.temperature == pytest.approx(5 * frame.points[:, 2], abs=1e-8)
    pulled.mesh = mesh
    with pytest.raises(cleave.BadInput, match="belongs to a plane body"):
        cleave.run(pulled)


def test_a_truss_stretches_by_hookes_law():
    mesh = cleave.Mesh([[0, 0, 0], [0, 0, 1], [0, 0, 3]], [[0, 1], [1, 2]], point_groups={"foot": [0], "tip": [2]})
    case = {
        "mesh": mesh,
        "model": {"kinematics": "small"},
        "member": {"kind": "truss", "young": 200, "area": 0.5},
        "boundary": [
            {"on": "foot", "pinned": True},
            {"where": "z > 0", "displacement_x": 0, "displacement_y": 0},
            {"on": "tip", "force": [0, 0, 2]},
        ],
        "static": {},
    }
    result = cleave.run(case)
    assert result.nodes["node"].tolist() == [0, 1, 2]
    assert result.nodes["uz"] == pytest.approx([0, 0.02, 0.06])
    assert result.members["kind"].tolist() == ["truss"] * 2
    assert result.frame().axial == pytest.approx([2, 2])


TRIANGLE = {"points": [[0, 0], [1, 0], [0, 1]], "cells": [[0, 1, 2]]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"points": [0, 1, 2]}, r"shape is \(3,\)"),
        ({"points": [[0, 0], [1], [0, 1]]}, "rows differ"),
        ({"points": [[0, 0], [1, np.nan], [0, 1]]}, r"nan at \[1, 1\]"),
        ({"points": None}, "real numbers"),
        ({"cells": [[0, 1, 3]]}, "point 3, but there are only 3"),
        ({"cells": [[0, 1, -1]]}, "point -1"),
        ({"cells": [[0, 1, 2**40]]}, "only 3"),
        ({"cells": [[0, 1, 1.5]]}, "whole"),
        ({"cells": [0, 1, 2]}, "row of 3 points"),
        ({"cells": np.zeros((0, 3), int)}, "there are none"),
        ({"cells": {"hexahedron": [[0] * 8]}}, "no 'hexahedron' cells"),
        ({"cells": [[0, 1, 1]]}, "the given mesh"),
        ({"groups": {"top": [[0, 7]]}}, "group 'top': it uses point 7"),
        ({"groups": {"top": [1]}}, "cell 1, but there are only 1"),
        ({"groups": {"top": [True, False]}}, "mask"),
        ({"groups": {"top": [[0, 1, 2]]}}, "for each edge"),
        ({"groups": {"": [0]}}, "cannot be a name"),
        ({"groups": [[0, 1]]}, "Give a dict"),
        ({"point_groups": {"pin": [3]}}, "point 3"),
        ({"point_groups": {"pin": [1, 1, 0]}}, r"astype\(bool\)"),
        ({"cells": [[0, 1], [1, 2]], "groups": {"brace": [[0, 2]]}}, "no cell joins"),
        ({"cell_data": {"grain": [1, 2]}}, "each of the 1 cells"),
    ],
)
def test_a_bad_mesh_is_named(pulled, change, message):
    with pytest.raises(cleave.BadInput, match=message):
        pulled.mesh = cleave.Mesh(**TRIANGLE | change)
        cleave.check(pulled)


def test_a_mesh_that_is_spoiled_later_is_checked_again(pulled, square):
    pulled.mesh = square
    square.cells[0, 0] = 99
    with pytest.raises(cleave.BadInput, match="point 99"):
        cleave.run(pulled)


@pytest.mark.parametrize(
    "kind", ["triangle", "triangle6", "quad", "quad9", "tetra", "wedge", "line", "line3", "vertex"]
)
def test_random_cells_give_a_plan_or_bad_input(kind):
    stages = [
        {"material": {"young": 1, "poisson": 0, "density": 1}, "time": {"end": 1e-3}},
        {"material": {"conductivity": 1}, "boundary": {"on": "some", "temperature": 1}, "heat": {}},
        {"member": {"kind": "truss", "young": 1, "area": 1}, "boundary": {"on": "some", "pinned": True}, "static": {}},
    ]
    random = np.random.default_rng(1)
    for trial in range(90):
        points = random.integers(0, 3, (12, 3)) * [1, 1, trial % 2]
        cells = [random.permutation(12)[: cleave.cell_types.CELL_TYPES[kind].nodes] for _ in range(1 + trial % 4)]
        groups = {"some": random.integers(0, 12, (2, 2)), "first": [0]}
        with contextlib.suppress(cleave.BadInput):
            mesh = cleave.Mesh(points, {kind: cells}, groups, {"some": [0, 5]}, {"id": range(len(cells))})
            assert cleave.check(stages[trial % 3] | {"mesh": mesh})["elements"] > 0


def test_points_that_are_given_as_cells_are_warned_of(pulled, square, recwarn):
    pulled.mesh = square
    pulled["boundary.0.on"] = "lowest"
    cleave.check(pulled)
    assert not recwarn
    square.groups["lowest"] = square.point_groups["bottom"]
    with pytest.warns(cleave.CaseWarning, match="point_groups"):
        cleave.check(pulled)
