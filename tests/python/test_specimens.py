"""The specimens: their geometry over seeds, their isolation from the caller, their errors, and runs on them."""

import functools
import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial import ConvexHull, KDTree

import cleave
from cleave.specimens import Disc, JointSet, Rectangle, aggregates, bedding, joints, packing, voronoi_grains
from cleave.specimens.embedded import Embedded
from cleave.specimens.meshing import MISSING_LIBRARIES
from cleave.specimens.network import EDGE_GAP, NODE_GAP, snap_lines

BOX = Rectangle(30, 24)
DISC = Disc(15)
SEEDS = range(3)


def crossing_sets(h):
    return [
        JointSet(dip=5, spacing=4 * h, spacing_scatter=0.8, dip_scatter=10),
        JointSet(dip=25, spacing=5 * h),
        JointSet(
            dip=100, spacing=4 * h, persistence=0.6, length=6 * h, length_scatter=0.5, dip_scatter=15, name="gash"
        ),
    ]


# Each kind as a function of the element size, which gives the generator and its own arguments.
KINDS = {
    "grains": lambda h: (voronoi_grains, {"grain_size": 4 * h, "regularity": 0}),
    "round aggregates": lambda h: (aggregates, {"diameters": (2 * h, 8 * h), "fraction": 0.5}),
    "crushed aggregates": lambda h: (
        aggregates,
        {"diameters": (3 * h, 8 * h), "fraction": 0.45, "shape": "polygonal", "aspect": 2},
    ),
    "bedding": lambda h: (bedding, {"dip": 8, "spacing": 4 * h, "spacing_scatter": 0.5}),
    "joints": lambda h: (joints, {"sets": crossing_sets(h)}),
    "round packing": lambda h: (packing, {"diameters": (2.5 * h, 6 * h)}),
    "angular packing": lambda h: (packing, {"diameters": (3 * h, 6 * h), "shape": "polygonal"}),
}
SOLID_KINDS = [kind for kind in KINDS if "packing" not in kind]


def make(kind, outline=BOX, element_size=1, **changes):
    function, arguments = KINDS[kind](element_size if isinstance(element_size, int | float) else 1)
    return function(outline, element_size=element_size, **(arguments | changes))


def outline_of(seed):
    return DISC if seed % 2 else BOX


@functools.cache
def sample(kind, seed):
    return make(kind, outline_of(seed), seed=seed)


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def areas(mesh):
    a, b, c = mesh.points[mesh.cells.T]
    return cross(b - a, c - a) / 2


def vectors(points, edges):
    return points[edges[:, 1]] - points[edges[:, 0]]


def lengths(points, edges):
    return np.hypot(*vectors(points, edges).T)


def sides(mesh):
    return mesh.cells[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def edge_set(edges):
    return {tuple(sorted(edge)) for edge in edges.tolist()}


def edge_to_cells(mesh):
    found = {}
    for index, edge in enumerate(sides(mesh).tolist()):
        found.setdefault(tuple(sorted(edge)), []).append(index // 3)
    return found


def borders(mesh, labels):
    return {edge for edge, cells in edge_to_cells(mesh).items() if labels[cells[0]] != labels[cells[-1]]}


def diameters_of(mesh, array):
    return np.sqrt(4 / np.pi * np.bincount(mesh.cell_data[array], areas(mesh))[1:])


def nodes_of(mesh, array):
    labels = mesh.cell_data[array]
    return [mesh.points[np.unique(mesh.cells[labels == label])] for label in range(1, labels.max() + 1)]


def separations(bodies):
    """For each two convex bodies, their widest gap along the normal of any side. It is negative if they overlap."""
    planes = [ConvexHull(nodes).equations for nodes in bodies]
    gaps = np.array([[(nodes @ p[:, :2].T + p[:, 2]).min(axis=0).max() for nodes in bodies] for p in planes])
    np.fill_diagonal(gaps, np.inf)
    return np.maximum(gaps, gaps.T)


def depths(outline, points):
    x, y = points.T
    if isinstance(outline, Disc):
        return outline.radius - np.hypot(x, y)
    return np.min([x, y, outline.width - x, outline.height - y], axis=0)


def is_same(one, other):
    return (
        np.array_equal(one.points, other.points)
        and np.array_equal(one.cells, other.cells)
        and all(np.array_equal(one.groups[name], other.groups[name]) for name in one.groups)
    )


def run_python(code, **options):
    path = os.pathsep.join(sys.path)
    return subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, timeout=60, **options)


# What every specimen promises


@pytest.mark.parametrize("kind", KINDS)
def test_no_triangle_is_a_sliver_or_too_long(kind):
    for seed in SEEDS:
        mesh = sample(kind, seed)
        longest = lengths(mesh.points, sides(mesh)).reshape(-1, 3).max(axis=1)
        assert (2 * areas(mesh) / longest).min() > 0.25  # a little under the gap that lines keep
        assert longest.max() < 1.8
        assert np.median(lengths(mesh.points, sides(mesh))) == pytest.approx(0.93, abs=0.1)
        assert all(len(group) for group in mesh.groups.values())


@pytest.mark.parametrize("kind", SOLID_KINDS)
def test_triangles_fill_the_outline_whose_edges_are_named(kind):
    for seed in SEEDS:
        mesh, outline = sample(kind, seed), outline_of(seed)
        assert areas(mesh).sum() == pytest.approx(outline.area, rel=1e-3 if outline is DISC else 1e-12)
        names = ["outer"] if outline is DISC else ["left", "right", "bottom", "top"]
        boundary = {edge for edge, cells in edge_to_cells(mesh).items() if len(cells) == 1}
        assert edge_set(np.concatenate([mesh.groups[name] for name in names])) == boundary
        if outline is DISC:
            assert {(15, 0), (0, 15), (-15, 0), (0, -15)} <= set(map(tuple, mesh.points.tolist()))
        else:
            for name, axis, place in zip(names, (0, 0, 1, 1), (0, 30, 0, 24), strict=True):
                assert (mesh.points[mesh.groups[name], axis] == place).all()


def test_facets_favor_no_direction():
    case = cleave.Case({"material": [ROCK], "cohesive": [WEAK], "boundary": PULL, "time": {"end": 1e-4}})
    case.mesh = bedding(Rectangle(40, 40), element_size=1, dip=0, spacing=20, through=(0, 20))
    report = cleave.check(case)
    assert report["alignment"] < 0.1
    assert report["local_alignment"] < 0.18  # chance alone gives 0.13


@pytest.mark.parametrize("kind", ["grains", "crushed aggregates", "joints", "round packing"])
def test_the_unit_of_length_only_scales_the_mesh(kind):
    h = 0.7e-6
    mesh = make(kind, Rectangle(30 * h, 24 * h), h, seed=0)
    assert np.array_equal(mesh.cells, sample(kind, 0).cells)
    np.testing.assert_allclose(mesh.points / h, sample(kind, 0).points, atol=1e-12)
    assert not np.array_equal(mesh.cells, sample(kind, 2).cells)


@pytest.mark.parametrize("outline", [Rectangle(12, 9), Disc(6)])
def test_any_lines_snap_to_edges_that_keep_their_distance_and_stay_whole(outline):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        lines = rng.uniform(outline.bounds[0] - 1, outline.bounds[1] + 1, (12, 2, 2))
        lines = np.concatenate([lines, lines[:4] + rng.normal(0, 0.2, (4, 2, 2))])  # near twins are the hard case
        network = snap_lines(outline, lines, Embedded([], np.empty((0, 2, 2))), rng, may_cross=True)
        points, edges = network.points, np.unique(network.edges, axis=0)
        assert not KDTree(points).query_pairs(0.99 * NODE_GAP)
        start, along = points[edges[:, :1]], vectors(points, edges)[:, None]
        share = np.clip(((points - start) * along).sum(axis=2) / (along**2).sum(axis=2), 0, 1)
        distances = np.linalg.norm(start + share[..., None] * along - points, axis=2)
        np.put_along_axis(distances, edges, np.inf, axis=1)
        assert distances.min() > 0.99 * EDGE_GAP
        turns = cross(along, points - start)
        straddles = turns[:, edges[:, 0]] * turns[:, edges[:, 1]] < -1e-12
        assert not (straddles & straddles.T).any()
        for index, (first, last) in enumerate(lines):
            nodes, counts = np.unique(network.edges[network.edge_to_line == index], return_counts=True)
            assert ((counts == 1) & (nodes >= network.rim)).sum() <= 2  # no gap makes a third tip
            assert (np.abs(cross(points[nodes] - first, last - first)) < np.hypot(*(last - first))).all()


@pytest.mark.parametrize("kind", ["grains", "round aggregates", "bedding", "joints"])
def test_embedded_lines_are_straight_and_whole(kind):
    embed = {"notch": [(15, 0), (15, 9.3)], "flaw": [(4, 7), (24, 9)]}
    mesh = make(kind, embed=embed, seed=5)
    for name, ends in embed.items():
        first, last = np.array(ends)
        assert np.abs(cross(mesh.points[mesh.groups[name]] - first, last - first)).max() < 1e-9
        assert lengths(mesh.points, mesh.groups[name]).sum() == pytest.approx(np.hypot(*(last - first)))
        assert edge_set(mesh.groups[name]) <= edge_set(sides(mesh))
    (array,) = mesh.cell_data.values()
    assert len(edge_set(mesh.groups["flaw"]) - borders(mesh, array)) > 5  # it cuts no grain in two
    if "aggregate" in mesh.groups:
        assert areas(mesh)[mesh.groups["aggregate"]].sum() / BOX.area == pytest.approx(0.5, abs=0.01)


def test_other_lines_give_way_to_an_embedded_one():
    embedded = Embedded(["notch"], np.array([[[2.0, 4.0], [10.0, 4.0]]]))
    for seed in range(25):
        rng = np.random.default_rng(seed)
        grazing = rng.uniform([0, 3], [12, 5], (3, 2, 2))
        network = snap_lines(Rectangle(12, 9), grazing, embedded, rng, may_cross=True)
        assert np.abs(network.points[network.embedded["notch"], 1] - 4).max() < 1e-12
        assert lengths(network.points, network.embedded["notch"]).sum() == pytest.approx(8)


# Voronoi grains


def test_grain_boundaries_part_convex_grains():
    for seed in SEEDS:
        mesh = sample("grains", seed)
        assert edge_set(mesh.groups["grain_boundaries"]) == borders(mesh, mesh.cell_data["grain"])
        hulls = np.array([ConvexHull(nodes).volume for nodes in nodes_of(mesh, "grain")])
        dents = hulls - np.pi / 4 * diameters_of(mesh, "grain") ** 2
        assert dents.max() < 1.5  # a snapped corner makes a small dent, and two grains run together a large one


@pytest.mark.parametrize(("regularity", "spread"), [(0, 0.53), (0.7, 0.18)])
def test_grains_have_the_size_and_the_spread_of_their_tessellation(regularity, spread):
    outline = Rectangle(60, 60)
    mesh = voronoi_grains(outline, element_size=1, grain_size=3, regularity=regularity, phases={"a": 0.3, "b": 0.7})
    # Grains are picked by their middles, since picking those that miss the outline would favor small ones.
    middles = np.array([nodes.mean(axis=0) for nodes in nodes_of(mesh, "grain")])
    grain_areas = np.pi / 4 * diameters_of(mesh, "grain")[depths(outline, middles) > 3] ** 2
    assert grain_areas.mean() == pytest.approx(np.pi / 4 * 3**2, rel=0.08)
    assert grain_areas.std() / grain_areas.mean() == pytest.approx(spread, abs=0.06)  # Poisson's is 0.53
    assert areas(mesh)[mesh.groups["a"]].sum() / outline.area == pytest.approx(0.3, abs=0.005)
    assert len(mesh.groups["a"]) + len(mesh.groups["b"]) == len(mesh.cells)
    assert not set(mesh.cell_data["grain"][mesh.groups["a"]]) & set(mesh.cell_data["grain"][mesh.groups["b"]])


def test_long_grains_lie_at_their_angle():
    mesh = voronoi_grains(Disc(25), element_size=1, grain_size=4, aspect=3, angle=30)
    moments, axes = np.linalg.eigh(sum(np.cov(nodes.T) for nodes in nodes_of(mesh, "grain")))
    assert math.degrees(math.atan(axes[1, 1] / axes[0, 1])) == pytest.approx(30, abs=3)
    assert math.sqrt(moments[1] / moments[0]) == pytest.approx(3, rel=0.2)  # the outline cuts some short


# Aggregates


@pytest.mark.parametrize(("kind", "fraction", "least"), [("round aggregates", 0.5, 2), ("crushed aggregates", 0.45, 3)])
def test_aggregates_have_their_fraction_sizes_and_gap(kind, fraction, least):
    for seed in SEEDS:
        mesh, outline = sample(kind, seed), outline_of(seed)
        covered = areas(mesh)[mesh.groups["aggregate"]].sum()
        assert abs(covered - fraction * outline.area) < np.pi / 8 * least**2
        assert least - 1e-9 < diameters_of(mesh, "particle").min() < diameters_of(mesh, "particle").max() < 8 + 1e-9
        bodies = nodes_of(mesh, "particle")
        assert separations(bodies).min() > 0.45  # along a side's normal, which may be less than the true 0.5
        assert depths(outline, np.concatenate(bodies)).min() >= 0.5
        is_mortar = mesh.cell_data["particle"] == 0
        assert np.array_equal(mesh.groups["mortar"], np.flatnonzero(is_mortar))
        assert edge_set(mesh.groups["interface"]) == borders(mesh, is_mortar)


@pytest.mark.parametrize(
    ("grading", "passing"),
    [(0.5, (math.sqrt(4) - math.sqrt(2)) / (math.sqrt(6) - math.sqrt(2))), ([(2, 10), (4, 28), (6, 100)], 0.2)],
)
def test_aggregates_follow_their_grading_curve(grading, passing):
    mesh = aggregates(Rectangle(50, 50), element_size=1, diameters=(2, 6), fraction=0.4, grading=grading, gap=1)
    sizes = diameters_of(mesh, "particle")
    assert (sizes[sizes < 4] ** 2).sum() / (sizes**2).sum() == pytest.approx(passing, abs=0.015)  # one aggregate
    bodies = nodes_of(mesh, "particle")
    owner = np.repeat(np.arange(len(bodies)), [len(nodes) for nodes in bodies])
    one, other = owner[KDTree(np.concatenate(bodies)).query_pairs(1, output_type="ndarray").T]
    assert (one == other).all()


# Bedding and joints


def test_bedding_planes_are_where_they_were_asked_for_and_layers_count_upward():
    mesh = bedding(DISC, element_size=1, dip=60, spacing=4, through=(1, 0))
    across = np.array([-math.sin(math.pi / 3), 0.5])
    planes = (mesh.points[mesh.groups["bedding"]] - [1, 0]) @ across / 4
    assert np.abs(planes - np.rint(planes)).max() < 0.11  # an end may move along the outline by a node's gap
    layers = np.floor((mesh.points[mesh.cells].mean(axis=1) - [1, 0]) @ across / 4)
    assert np.mean(mesh.cell_data["layer"] == layers - layers.min() + 1) > 0.995
    assert edge_set(mesh.groups["bedding"]) == borders(mesh, mesh.cell_data["layer"])


def test_layers_have_their_mean_thickness_and_scatter():
    mesh = bedding(Rectangle(4, 900), element_size=1, dip=0, spacing=3, spacing_scatter=0.4)
    thickness = np.bincount(mesh.cell_data["layer"], areas(mesh))[2:-1] / 4
    assert thickness.mean() == pytest.approx(3, rel=0.07)  # three standard errors of 300 layers
    assert thickness.std() / thickness.mean() == pytest.approx(0.4, rel=0.2)


def test_joint_sets_have_their_dip_intensity_and_persistence():
    outline = Rectangle(70, 70)
    sets = [JointSet(dip=20, spacing=7), JointSet(dip=110, spacing=4, persistence=0.5, length=5, dip_scatter=10)]
    mesh = joints(outline, element_size=1, sets=sets)
    for name, one in zip(["set1", "set2"], sets, strict=True):
        edges = vectors(mesh.points, mesh.groups[name]) @ [1, 1j]
        assert abs(edges).sum() / outline.area == pytest.approx(one.persistence / one.spacing, rel=0.05)
        dips = np.degrees(np.angle((edges / np.exp(1j * math.radians(one.dip))) ** 2)) / 2
        assert np.average(dips, weights=abs(edges)) == pytest.approx(0, abs=3)
        assert math.sqrt(np.average(dips**2, weights=abs(edges))) == pytest.approx(one.dip_scatter, abs=2.5)
    assert edge_set(mesh.groups["joints"]) == edge_set(mesh.groups["set1"]) | edge_set(mesh.groups["set2"])


def test_persistent_joints_cut_off_blocks_and_bridged_ones_do_not():
    grid = [JointSet(dip=0, spacing=6, through=(0, 0)), JointSet(dip=90, spacing=6, through=(0, 0))]
    mesh = joints(BOX, element_size=1, sets=grid)
    np.testing.assert_allclose(np.bincount(mesh.cell_data["block"], areas(mesh))[1:], np.full(5 * 4, 36.0))
    bridged = joints(BOX, element_size=1, sets=[JointSet(dip=0, spacing=3, persistence=0.8, length=6)])
    assert (bridged.cell_data["block"] == 1).all()


# Packings


@pytest.mark.parametrize(("kind", "least", "density"), [("round packing", 2.5, 0.79), ("angular packing", 3, 0.76)])
def test_packed_grains_are_dense_and_touch_without_overlap(kind, least, density):
    for seed in SEEDS:
        mesh, outline = sample(kind, seed), outline_of(seed)
        bodies = nodes_of(mesh, "grain")
        assert sum(map(len, bodies)) == len(mesh.points)  # no node is in two grains
        gaps = separations(bodies)
        assert gaps.min() > 0
        assert (gaps < 0.01).sum() / len(bodies) > 2.3  # contacts of a grain, without those of the walls
        assert depths(outline, mesh.points).min() > -1e-12
        assert areas(mesh).sum() / outline.area > density
        sizes = diameters_of(mesh, "grain")
        assert 0.98 * least < sizes.min() < sizes.max() < 1.04 * 6  # flat sides add a little to a circle
        if outline is BOX:
            on_floor = [label for label, nodes in enumerate(bodies, start=1) if nodes[:, 1].min() < 0.05]
            assert np.array_equal(mesh.groups["bottom"], np.flatnonzero(np.isin(mesh.cell_data["grain"], on_floor)))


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


# Runs, in millimeters, tonnes, seconds and megapascals

ROCK = {"young": 30e3, "poisson": 0.2, "density": 2.5e-9}
STRONG = {"strength": 30, "fracture_energy": 0.05}
WEAK = {"strength": 3, "fracture_energy": 0.002}
PULL = [{"on": "top", "velocity_y": 100}, {"on": "bottom", "velocity_y": -100}]


def run(mesh, end, **tables):
    case = cleave.Case({"material": [ROCK], "time": {"end": end}, "output": {"frames": 0}} | tables)
    case.mesh = mesh
    case["mesh.order"] = 1
    return cleave.run(case, device="cpu", threads=1)


def share_of_cracks_on(mesh, group, result):
    middles = KDTree(mesh.points[mesh.groups[group]].mean(axis=1))
    return np.mean(middles.query(np.column_stack([result.cracks["x"], result.cracks["y"]]))[0] < 1e-6)


@pytest.mark.filterwarnings("ignore::cleave.CaseWarning")
class TestRuns:
    def test_weak_grain_boundaries_crack_and_the_grains_do_not(self):
        mesh = sample("grains", 0)
        laws = [STRONG, WEAK | {"between": ["grain=*", "grain=*"]}]
        result = run(mesh, 1e-4, cohesive=laws, boundary=PULL)
        assert result.summary["fragments"] >= 2
        assert share_of_cracks_on(mesh, "grain_boundaries", result) == 1

    def test_concrete_is_as_stiff_as_its_phases_allow(self):
        materials = [ROCK | {"on": "mortar", "young": 20e3}, ROCK | {"on": "aggregate", "young": 80e3}]
        supports = [
            {"on": "bottom", "displacement_y": 0},
            {"at": [0, 0], "displacement_x": 0},
            {"on": "top", "displacement_y": 24e-4},
        ]
        case = cleave.Case({"material": materials, "boundary": supports, "model": {"plane": "stress"}, "static": {}})
        case.mesh = sample("round aggregates", 0)
        young = cleave.run(case, device="cpu", threads=1).history["top.fy"][-1] / 30 / 1e-4
        reuss, voigt = 1 / (0.5 / 20e3 + 0.5 / 80e3), 0.5 * 20e3 + 0.5 * 80e3
        assert reuss < young < (reuss + voigt) / 2  # stiff grains in a soft matrix lie nearer the lower bound

    def test_a_crack_leaves_a_notch_and_goes_around_strong_aggregates(self):
        mesh = make("round aggregates", embed={"notch": [(0, 12), (8, 12)]})
        laws = [STRONG, WEAK | {"on": "mortar"}, WEAK | {"on": "interface", "strength": 1.5}]
        result = run(mesh, 1e-4, cohesive=laws, notch=[{"on": "notch"}], boundary=PULL)
        assert result.summary["fragments"] >= 2
        assert result.summary["crack_extent"][1] > 29
        assert share_of_cracks_on(mesh, "interface", result) > 0.4

    def test_layers_part_at_the_strength_of_their_bedding(self):
        mesh = bedding(Rectangle(8, 12), element_size=1, dip=0, spacing=4, through=(0, 2))
        slow_pull = [{"on": "top", "velocity_y": 10, "amplitude": [[0, 0], [3e-5, 1]]}, PULL[1] | {"velocity_y": 0}]
        result = run(mesh, 2e-4, cohesive=[STRONG, WEAK | {"on": "bedding"}], boundary=slow_pull)
        assert result.history["top.fy"].max() / 8 == pytest.approx(3, rel=0.05)  # waves add a little

    def test_open_joints_leave_the_blocks_as_fragments(self):
        mesh = sample("joints", 0)
        result = run(mesh, 1e-6, cohesive=[STRONG], notch=[{"on": "joints"}], boundary=PULL)
        blocks = np.bincount(mesh.cell_data["block"], areas(mesh))[1:]
        np.testing.assert_allclose(np.sort(result.fragments["area"]), np.sort(blocks), rtol=1e-5)

    @pytest.mark.parametrize("kind", ["round packing", "angular packing"])
    def test_a_packing_carries_a_piston_after_a_short_stroke(self, kind):
        walls = [
            {"name": "piston", "point": [0, 24], "normal": [0, -1], "velocity": [0, -1000]},
            {"name": "floor", "point": [0, 0], "normal": [0, 1]},
            {"point": [0, 0], "normal": [1, 0]},
            {"point": [30, 0], "normal": [-1, 0]},
        ]
        obstacles = [wall | {"shape": "wall"} for wall in walls]
        result = run(sample(kind, 0), 1.2e-4, cohesive=[], contact=[{"friction": 0.5}], obstacle=obstacles)
        # A stroke of 0.5% would put 150 MPa on a solid block, and nothing on the floor under loose grains.
        assert 8 < result.history["floor.fy"][-100:].mean() / 30 < 150
        assert result.summary["overlap"]["depth"] < 0.05
