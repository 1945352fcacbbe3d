"""The geometry of the specimens, over seeds."""

import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull, KDTree
from specimen_samples import BOX, DISC, KINDS, PULL, ROCK, WEAK, areas, cross, make, outline_of, sample

import cleave
from cleave.specimens import Disc, JointSet, Rectangle, aggregates, bedding, joints, voronoi_grains
from cleave.specimens.embedded import Embedded
from cleave.specimens.network import EDGE_GAP, NODE_GAP, snap_lines

SEEDS = range(3)
SOLID_KINDS = [kind for kind in KINDS if "packing" not in kind]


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
