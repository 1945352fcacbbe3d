"""Voronoi grains in a box of tetrahedra."""

import functools
import itertools

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

import cleave
from cleave.specimens import voronoi_grains
from cleave.specimens.polyhedra import Tessellation
from cleave.specimens.tetrahedra import fill_box

SIZE = np.array([10.0, 8.0, 7.0])
SIDES = {"left": (0, 0), "right": (0, 1), "bottom": (1, 0), "top": (1, 1), "back": (2, 0), "front": (2, 1)}
VARIANTS = {
    "usual": {"grain_size": 4},
    "fine and random": {"grain_size": 3, "regularity": 0},
    "long": {"grain_size": 4.5, "regularity": 0.7, "aspect": 3, "angle": 30},
}


def make(outline=SIZE, **changes):
    return voronoi_grains(outline, **({"element_size": 1, "grain_size": 4} | changes))


@functools.cache
def sample(variant):
    return make(**VARIANTS[variant])


def volumes(mesh):
    return np.linalg.det(mesh.points[mesh.cells[:, 1:]] - mesh.points[mesh.cells[:, :1]]) / 6


def area_vectors(points, faces):
    a, b, c = points[faces.T]
    return np.cross(b - a, c - a) / 2


def face_to_cells(mesh):
    found = {}
    for cell, corners in enumerate(mesh.cells.tolist()):
        for face in itertools.combinations(corners, 3):
            found.setdefault(frozenset(face), []).append(cell)
    return found


def as_set(faces):
    return set(map(frozenset, faces.tolist()))


@pytest.mark.parametrize("variant", VARIANTS)
def test_tetrahedra_fill_the_box_and_its_sides_are_their_only_free_faces(variant):
    mesh = sample(variant)
    assert volumes(mesh).sum() == pytest.approx(SIZE.prod(), rel=1e-12)
    assert np.array_equal(np.unique(mesh.cells), np.arange(len(mesh.points)))
    faces = face_to_cells(mesh)
    assert max(map(len, faces.values())) == 2
    free = {face for face, cells in faces.items() if len(cells) == 1}
    assert free == as_set(np.concatenate([mesh.groups[name] for name in SIDES]))
    for name, (axis, end) in SIDES.items():
        assert (mesh.points[mesh.groups[name], axis] == end * SIZE[axis]).all()
        outward = area_vectors(mesh.points, mesh.groups[name])[:, axis].sum()
        assert outward == pytest.approx((2 * end - 1) * SIZE.prod() / SIZE[axis])


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_tetrahedron_is_thin_or_inside_out(variant):
    mesh = sample(variant)
    for face in itertools.combinations(range(4), 3):
        heights = 3 * volumes(mesh) / np.linalg.norm(area_vectors(mesh.points, mesh.cells[:, face]), axis=1)
        assert heights.min() > 0.2  # a quarter of a regular tetrahedron's


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_grain_is_one_piece_and_the_boundaries_lie_between_them(variant):
    mesh = sample(variant)
    grain = mesh.cell_data["grain"]
    shared = {face: cells for face, cells in face_to_cells(mesh).items() if len(cells) == 2}
    assert as_set(mesh.groups["grain_boundaries"]) == {face for face, (a, b) in shared.items() if grain[a] != grain[b]}
    joined = np.array([(a, b) for a, b in shared.values() if grain[a] == grain[b]])
    graph = coo_matrix((np.ones(len(joined)), tuple(joined.T)), shape=(len(grain), len(grain)))
    assert connected_components(graph, directed=False)[0] == grain.max() == len(np.unique(grain))


def test_a_bicrystal_has_a_nearly_flat_boundary():
    seeds = np.array([[1, 4, 3], [9, 5, 4], *(80 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]))])
    solid = fill_box(SIZE, Tessellation(seeds.astype(float), np.eye(3)), np.random.default_rng(1))
    normal = (seeds[1] - seeds[0]) / np.linalg.norm(seeds[1] - seeds[0])
    offsets = (solid.points[solid.borders] - seeds[:2].mean(axis=0)) @ normal
    assert np.abs(offsets).mean() < 0.03  # a boundary that ignored the plane would stray ten times as far


def test_boundaries_have_the_area_of_poissons_tessellation():
    mesh = make((20, 20, 20), grain_size=4, regularity=0)
    area = np.linalg.norm(area_vectors(mesh.points, mesh.groups["grain_boundaries"]), axis=1).sum()
    # Meijering's 2.91 for grains of unit volume. A sample of 240 grains scatters by 2%, and the mesh adds up to 4%.
    assert area / 20**3 == pytest.approx(2.91 / (np.pi / 6 * 4**3) ** (1 / 3), rel=0.08)


def test_long_grains_lie_along_their_angle():
    mesh = sample("long")
    areas = area_vectors(mesh.points, mesh.groups["grain_boundaries"])
    least_faced = np.linalg.eigh(areas.T @ areas)[1][:, 0]
    assert abs(least_faced @ [np.cos(np.pi / 6), np.sin(np.pi / 6), 0]) > 0.95


def test_phases_get_their_shares_to_within_a_grain():
    mesh = make(phases={"hard": 0.3, "soft": 0.7})
    largest = np.bincount(mesh.cell_data["grain"], volumes(mesh)).max()
    assert volumes(mesh)[mesh.groups["hard"]].sum() == pytest.approx(0.3 * SIZE.prod(), abs=largest)
    assert len(mesh.groups["hard"]) + len(mesh.groups["soft"]) == len(mesh.cells)


def test_the_seed_chooses_the_specimen_in_any_unit():
    small = make(tuple(1e-6 * SIZE), element_size=1e-6, grain_size=4e-6)
    assert np.array_equal(small.cells, sample("usual").cells)
    assert np.allclose(1e6 * small.points, sample("usual").points, rtol=1e-12)
    assert not np.array_equal(make(seed=2).cells, small.cells)


def test_a_case_selects_the_sides_and_the_grains():
    case = cleave.Case(
        {
            "material": [{"conductivity": 1.0}, {"on": "grain=1", "conductivity": 1.0}],
            "boundary": [{"on": "back", "temperature": 300}, {"on": "front", "temperature": 310}],
            "heat": {},
        }
    )
    case.mesh = sample("usual")
    cleave.check(case)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"outline": (10, 8)}, "or give the three sides of a box"),
        ({"outline": (10, -8, 7)}, r"outline\[1\]: -8 is not a length"),
        ({"outline": (10, 8, 1)}, r"outline\[2\]: 1 is too small .* lower element_size to 0.25"),
        ({"element_size": 1e-3}, "tetrahedra, over the limit of 5,000,000. Raise it to 0.0964"),
        ({"grain_size": 2}, "grain_size: 2 is too small .* Raise it to 3"),
        ({"grain_size": 50}, "leaves the specimen one grain"),
        ({"phases": {"front": 1}}, "already a group called 'front'"),
        ({"embed": {"notch": [(0, 0), (1, 1)]}}, "a box takes no lines"),
    ],
)
def test_a_bad_argument_is_named_with_its_cure(changes, words):
    with pytest.raises(cleave.BadInput, match=words):
        make(**changes)
