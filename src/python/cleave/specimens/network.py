"""Turns lines that cross, touch and nearly meet into edges that leave no room for a sliver. The element size is 1.

This is snap rounding. Nodes are kept in order of importance, and one that is too near a kept node is replaced by it.
Then an edge that passes too near a node is led through it. Lines bend a little, but none is ever cut.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from cleave.arrays import Integers, Reals
from cleave.errors import BadInput
from cleave.specimens.embedded import Embedded
from cleave.specimens.outline import Outline, depth
from cleave.specimens.vectors import Flags, cross, dot, edge_keys, expand, norm, ring

NODE_GAP = 0.42  # the least distance between two nodes
EDGE_GAP = 0.29  # and from a node to an edge; under NODE_GAP / sqrt(2), so that each detour makes shorter edges
STAGGER = 0.12  # of an edge; evenly spaced nodes on parallel lines would make a lattice between them


@dataclass(frozen=True)
class Network:
    """Points, of which the first `rim` run around the outline, and the edges of the lines inside it."""

    points: Reals
    rim: int
    edges: Integers
    edge_to_line: Integers
    embedded: dict[str, Integers]  # the edges of the user's lines, which `edges` lacks unless another line has them


def thin(points: Reals, gap: float) -> Integers:
    """Keeps each point that is `gap` from all earlier kept ones. Returns the kept point that stands for each.

    That is the nearest of all, earlier or not, so that lines which end at one place still meet.
    """
    pairs = KDTree(points).query_pairs(gap, output_type="ndarray")
    is_kept = [True] * len(points)
    for earlier, later in pairs[np.argsort(pairs[:, 1])].tolist():
        if is_kept[earlier]:
            is_kept[later] = False
    kept = np.flatnonzero(is_kept)
    nearest: Integers = kept[KDTree(points[kept]).query(points)[1]]
    return nearest


def divide(lengths: Reals, rng: np.random.Generator) -> tuple[Integers, Reals]:
    """Cuts spans into edges. Returns the span of each edge, and the share of that span at which the edge starts."""
    counts = np.maximum(np.rint(lengths + 0.1), 1).astype(np.int64)
    span, rank = expand(counts)
    is_far_from_ends = (rank > 1) & (rank < counts[span] - 1)
    return span, (rank + is_far_from_ends * rng.uniform(-STAGGER, STAGGER, len(span))) / counts[span]


def _rim_points(outline: Outline, stations: Reals, rng: np.random.Generator) -> tuple[Reals, Flags]:
    """Returns nodes around the outline, and which of them are at `stations`: rising, from 0, and short of the end."""
    lengths = np.diff(stations, append=outline.stations[-1])
    span, share = divide(lengths, rng)
    return outline.point_at(stations[span] + share * lengths[span]), share == 0


def snap_lines(
    outline: Outline, lines: Reals, embedded: Embedded, rng: np.random.Generator, *, may_cross: bool
) -> Network:
    """Clips `lines`, of shape (n, 2, 2), to the outline and cuts them into edges.

    Earlier lines bend less, and all give way to the `embedded` ones. Unless they `may_cross`, they meet only at ends.
    """
    own = len(embedded.names)
    lines = np.concatenate([embedded.ends, lines])
    start, along = lines[:, 0], lines[:, 1] - lines[:, 0]
    enter, leave = outline.chord(start, along)
    enter, leave = np.maximum(enter, 0), np.minimum(leave, 1)
    inside = np.flatnonzero((leave - enter) * norm(along) > 1e-9)
    start, along = (start + enter[:, None] * along)[inside], ((leave - enter)[:, None] * along)[inside]
    firm = int((inside < own).sum())

    points, rim, spans = _join_marks(outline, start, along, firm, len(inside) if may_cross else firm, rng)
    points, edges = _divide_spans(outline, points, rim, spans, rng)
    edges = _yield_to_firm(points, rim, edges, start[:firm], along[:firm])
    used = np.union1d(np.arange(rim), edges[:, :2])
    points, edges[:, :2] = points[used], np.searchsorted(used, edges[:, :2])
    edges = _detour(points, edges)
    edges = edges[~np.isin(edge_keys(edges[:, :2]), edge_keys(ring(rim)))]

    line = inside[edges[:, 2]] - own
    named = {name: edges[line == index - own, :2] for index, name in enumerate(embedded.names)}
    for name, found in named.items():
        if len(found) == 0:
            raise BadInput(f"embed[{name!r}]: the line runs along the outline. Move it an element or more inside.")
    return Network(points, rim, edges[line >= 0, :2], line[line >= 0], named)


def _join_marks(
    outline: Outline, start: Reals, along: Reals, firm: int, crossers: int, rng: np.random.Generator
) -> tuple[Reals, int, Integers]:
    """Gives a node to each mark, which is a crossing or an end. The first `firm` lines draw near marks onto them.

    Returns the nodes, the number of those on the outline, and the spans between marks as rows (node, node, line).
    """
    crossing_line, crossing_share = _crossings(start, along, crossers)
    end_line, end_share = np.repeat(np.arange(len(start)), 2), np.tile([0.0, 1.0], len(start))
    line = np.concatenate([end_line[: 2 * firm], crossing_line, end_line[2 * firm :]])
    share = np.concatenate([end_share[: 2 * firm], crossing_share, end_share[2 * firm :]])
    places = start[line] + share[:, None] * along[line]
    mark = np.arange(len(line))

    is_loose = line >= firm
    may_move = depth(outline, places) >= NODE_GAP
    for index in range(firm):
        nearest, distance = _nearest_on(start[index], along[index], places)
        drawn = np.flatnonzero(is_loose & may_move & (distance < NODE_GAP))
        places[drawn], is_loose[drawn] = start[index] + nearest[drawn, None] * along[index], False
        mark, line = np.append(mark, drawn), np.append(line, np.full(len(drawn), index))
        share = np.append(share, nearest[drawn])

    order = np.argsort(is_loose, kind="stable")
    points, rim, ordered_to_point = _place_marks(outline, places[order], rng)
    along_lines = np.lexsort((share, line))
    line, point = line[along_lines], ordered_to_point[np.argsort(order)][mark[along_lines]]
    return points, rim, _distinct(np.column_stack([point[:-1], point[1:], line[1:]])[line[:-1] == line[1:]])


def _nearest_on(start: Reals, along: Reals, points: Reals) -> tuple[Reals, Reals]:
    """Returns the share of a line at which it is nearest to each point, and the distance there."""
    share = np.clip(dot(points - start, along) / dot(along, along), 0, 1)
    return share, norm(start + share[:, None] * along - points)


def _yield_to_firm(points: Reals, rim: int, edges: Integers, start: Reals, along: Reals) -> Integers:
    """Replaces each node that would bend one of these first lines by the nearest of that line's own."""
    renamed = np.arange(len(points))
    may_go = (renamed >= rim) & ~np.isin(renamed, edges[edges[:, 2] < len(start), :2])
    for index in range(len(start)):
        own = np.unique(edges[edges[:, 2] == index, :2])
        near = may_go & (_nearest_on(start[index], along[index], points)[1] < EDGE_GAP)
        if len(own):
            renamed[near] = own[KDTree(points[own]).query(points[near])[1]]
    return _distinct(np.column_stack([renamed[edges[:, :2]], edges[:, 2]]))


def _distinct(edges: Integers) -> Integers:
    """Drops the rows (point, point, line) that repeat or have no length, and puts the rest in the order of lines."""
    edges = edges[edges[:, 0] != edges[:, 1]]
    return np.unique(np.column_stack([edges[:, 2], np.sort(edges[:, :2], axis=1)]), axis=0)[:, [1, 2, 0]]


def _crossings(start: Reals, along: Reals, crossers: int) -> tuple[Integers, Reals]:
    """Finds where the first `crossers` lines cross any other. A tip that stops just short counts.

    Returns a line and a share of it for each of the two sides of each crossing.
    """
    lengths = norm(along)
    counts = np.ceil(lengths).astype(np.int64)
    line, rank = expand(counts)
    samples = start[line] + ((rank + 0.5) / counts[line])[:, None] * along[line]
    tree = KDTree(samples[line < crossers])
    near = tree.sparse_distance_matrix(KDTree(samples), 1 + 2 * NODE_GAP, output_type="ndarray")
    a, b = line[near["i"]], line[near["j"]]
    # Crossings of earlier lines come first, so that a later line is the one that bends.
    b, a = np.divmod(np.unique((b * len(start) + a)[a < b]), max(len(start), 1))
    turn = cross(along[a], along[b])
    is_oblique = np.abs(turn) > 1e-9 * lengths[a] * lengths[b]
    a, b, turn = a[is_oblique], b[is_oblique], turn[is_oblique]
    pairs, apart = np.column_stack([a, b]), start[b] - start[a]
    shares = np.column_stack([cross(apart, along[b]), cross(apart, along[a])]) / turn[:, None]
    meet = ((np.abs(shares - 0.5) - 0.5) * lengths[pairs] < 0.99 * NODE_GAP).all(axis=1)
    return pairs[meet].ravel(), shares[meet].ravel()


def _place_marks(outline: Outline, marks: Reals, rng: np.random.Generator) -> tuple[Reals, int, Integers]:
    """Returns the nodes of the outline and of the marks, the number of the former, and each mark's node."""
    depths = depth(outline, marks)
    shallow, deep = np.flatnonzero(depths < NODE_GAP), np.flatnonzero(depths >= NODE_GAP)
    corners = outline.stations[:-1]
    stations = np.concatenate([corners, outline.station_of(marks[shallow])])
    stations = stations[thin(outline.point_at(stations), NODE_GAP)]
    kept, station_to_kept = np.unique(stations, return_inverse=True)
    rim, is_kept = _rim_points(outline, kept, rng)
    mark_to_point = np.empty(len(marks), dtype=np.int64)
    mark_to_point[shallow] = np.flatnonzero(is_kept)[station_to_kept[len(corners) :]]
    inner, deep_to_inner = np.unique(thin(marks[deep], NODE_GAP), return_inverse=True)
    mark_to_point[deep] = len(rim) + deep_to_inner
    return np.concatenate([rim, marks[deep[inner]]]), len(rim), mark_to_point


def _divide_spans(
    outline: Outline, points: Reals, rim: int, spans: Integers, rng: np.random.Generator
) -> tuple[Reals, Integers]:
    """Adds nodes along the spans between marks. Where two lines close in on each other, they come to share nodes."""
    start, along = points[spans[:, 0]], points[spans[:, 1]] - points[spans[:, 0]]
    span, share = divide(norm(along), rng)
    places = start[span] + share[:, None] * along[span]
    first = spans[span, 0]
    is_shallow = (share > 0) & (depth(outline, places) < EDGE_GAP)
    first[is_shallow] = KDTree(points[:rim]).query(places[is_shallow])[1]
    is_new = (share > 0) & ~is_shallow
    old = len(points)
    points = np.concatenate([points, places[is_new]])
    first[is_new] = thin(points, NODE_GAP)[old:]
    second = np.where(np.roll(share, -1) == 0, spans[span, 1], np.roll(first, -1))
    return points, _distinct(np.column_stack([first, second, spans[span, 2]]))


def _detour(points: Reals, edges: Integers) -> Integers:
    """Leads each edge through any node that is too near it, or that ends an edge which it crosses.

    Such a node lies in the circle on the edge, so both new edges are shorter than the old, and the loop must end.
    Of two edges that cross, at least one has an end of the other in its circle.
    """
    tree = KDTree(points)
    while len(edges):
        a, b = points[edges[:, 0]], points[edges[:, 1]]
        middles, lengths = (a + b) / 2, norm(b - a)
        near = KDTree(middles).sparse_distance_matrix(tree, 0.51 * lengths.max(), output_type="ndarray")
        edge, node = near["i"], near["j"]
        offset = np.abs(cross((b - a)[edge], points[node] - a[edge])) / lengths[edge]
        is_in_circle = dot(a[edge] - points[node], b[edge] - points[node]) < 1e-9
        is_in_circle &= (node != edges[edge, 0]) & (node != edges[edge, 1])

        one, other = KDTree(middles).query_pairs(lengths.max(), output_type="ndarray").T
        crosses = _straddles(a, b, one, other) & _straddles(a, b, other, one)
        one, other = np.concatenate([one[crosses], other[crosses]]), np.concatenate([other[crosses], one[crosses]])
        ends_a_crossing = np.isin(edge * len(points) + node, one[:, None] * len(points) + edges[other, :2])

        bad = np.flatnonzero(is_in_circle & ((offset < EDGE_GAP) | ends_a_crossing))
        if len(bad) == 0:
            break
        bad = bad[np.lexsort((node[bad], offset[bad]))]
        bent, nearest = np.unique(edge[bad], return_index=True)
        second_halves = edges[bent]
        second_halves[:, 0] = edges[bent, 1] = node[bad[nearest]]
        edges = _distinct(np.concatenate([edges, second_halves]))
    return edges


def _straddles(a: Reals, b: Reals, one: Integers, other: Integers) -> Flags:
    """Whether the ends of each `other` edge lie on opposite sides of the line of `one`."""
    along = b[one] - a[one]
    return cross(along, a[other] - a[one]) * cross(along, b[other] - a[one]) < -1e-12
