"""Bedding planes and joint sets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleave.arrays import Integers, Reals
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.specimens import checks
from cleave.specimens.embedded import Embed, Embedded, checked_embed
from cleave.specimens.meshing import Triangles, fill, to_mesh
from cleave.specimens.network import snap_lines
from cleave.specimens.outline import Outline, Rectangle, checked_point, in_elements
from cleave.specimens.vectors import direction, dot, norm

LEAST_MEAN = 1.5  # of spacings, joints and bridges, in element sizes; no single one is under 1
RUN_UP = 20  # intervals before the specimen, after which a sequence has forgotten where it began


@dataclass(frozen=True, kw_only=True)
class JointSet:
    """A family of nearly parallel joints.

    Attributes:
        dip: The joints' mean direction, in degrees counter-clockwise from x.
        spacing: The mean distance between their planes, measured across them.
        dip_scatter: The standard deviation of each joint's dip, in degrees, up to 30.
        spacing_scatter: The standard deviation of the spacing over its mean, up to 1.
        persistence: The share of each plane that is joint. The rest is bridges of rock.
        length: The mean length of a joint, which a persistence under 1 needs.
        length_scatter: The standard deviation of the joints' and the bridges' lengths over their means, up to 1.
        through: A point of the specimen that one plane passes through. Without it the planes lie at random.
        name: The set's group. The default is `set1` for the first set, and so on.
    """

    dip: float
    spacing: float
    dip_scatter: float = 0.0
    spacing_scatter: float = 0.0
    persistence: float = 1.0
    length: float | None = None
    length_scatter: float = 0.0
    through: tuple[float, float] | None = None
    name: str | None = None


def joints(
    outline: Outline, *, element_size: float, sets: Sequence[JointSet], embed: Embed | None = None, seed: int = 1
) -> Mesh:
    """Returns a specimen of rock with sets of joints, which may cross.

    Args:
        outline: A `Rectangle` or a `Disc`.
        element_size: The usual length of an edge.
        sets: The joint sets. Where joints nearly meet they are bent to meet, those of later sets first.
        embed: Named lines that facets must follow, such as `{"notch": [(x0, y0), (x1, y1)]}`. Each becomes a group.
        seed: Chooses the specimen.

    Returns:
        A mesh with the lines of each set, and of all in `joints`; the triangles `rock`; the cell array `block`, which
        numbers the parts that the joints cut off, from 1; and the outline's edges.
    """
    unit = in_elements(outline, element_size)
    if not (isinstance(sets, Sequence) and sets and all(isinstance(one, JointSet) for one in sets)):
        raise BadInput(f"sets: {sets!r} is not a list of joint sets. Give one such as [JointSet(dip=60, spacing=0.1)].")
    names = [f"set{index + 1}" if one.name is None else one.name for index, one in enumerate(sets)]
    checks.group_names("sets", names, [*unit.depths(unit.bounds), "joints", "rock"])
    labels = [f"sets[{index}]." for index in range(len(sets))]
    embedded = checked_embed(unit, element_size, embed, [*names, "joints", "rock"])
    triangles, groups = _cut(
        unit, element_size, list(zip(sets, names, labels, strict=True)), embedded, checks.generator(seed)
    )
    groups["joints"] = np.unique(np.concatenate([groups[name] for name in names]), axis=0)
    groups["rock"] = np.arange(len(triangles.cells))
    return to_mesh(outline, unit, triangles, groups, {"block": triangles.region + 1})


def bedding(
    outline: Outline,
    *,
    element_size: float,
    dip: float,
    spacing: float,
    spacing_scatter: float = 0.0,
    through: tuple[float, float] | None = None,
    embed: Embed | None = None,
    seed: int = 1,
) -> Mesh:
    """Returns a specimen of rock that parallel planes cut into layers.

    Args:
        outline: A `Rectangle` or a `Disc`.
        element_size: The usual length of an edge.
        dip: The planes' direction, in degrees counter-clockwise from x, as a material's `angle` is.
        spacing: The mean thickness of a layer.
        spacing_scatter: The standard deviation of the thickness over its mean, up to 1.
        through: A point of the specimen that one plane passes through. Without it the planes lie at random.
        embed: Named lines that facets must follow, such as `{"notch": [(x0, y0), (x1, y1)]}`. Each becomes a group.
        seed: Chooses the specimen.

    Returns:
        A mesh with the lines `bedding`; the triangles `rock`; the cell array `layer`, which counts from 1 in the
        direction of `dip` + 90 degrees; and the outline's edges.
    """
    unit = in_elements(outline, element_size)
    planes = JointSet(dip=dip, spacing=spacing, spacing_scatter=spacing_scatter, through=through)
    embedded = checked_embed(unit, element_size, embed, ["bedding", "rock"])
    triangles, groups = _cut(unit, element_size, [(planes, "bedding", "")], embedded, checks.generator(seed))
    groups["rock"] = np.arange(len(triangles.cells))
    heights = dot(triangles.points[triangles.cells].mean(axis=1), direction(math.radians(dip + 90)))
    order = np.argsort(np.bincount(triangles.region, heights) / np.bincount(triangles.region))
    return to_mesh(outline, unit, triangles, groups, {"layer": np.argsort(order)[triangles.region] + 1})


def _cut(
    unit: Outline,
    element_size: float,
    sets: list[tuple[JointSet, str, str]],
    embedded: Embedded,
    rng: np.random.Generator,
) -> tuple[Triangles, dict[str, Integers]]:
    """Meshes sets, each with its group's name and the label of its errors. Returns the groups of lines too."""
    lines, intensity = [], 0.0
    for one, _, label in sets:
        lines.append(_traces(unit, element_size, one, label, rng))
        intensity += one.persistence * element_size / one.spacing
        if intensity > 1 + 1e-9:
            raise BadInput(
                f"sets: the first {len(lines)} sets together have more joints than the mesh can follow. "
                f"Widen their spacing, or lower element_size below {element_size / intensity:.3g}."
            )
    network = snap_lines(unit, np.concatenate(lines), embedded, rng, may_cross=True)
    edge_to_set = np.repeat(np.arange(len(sets)), [len(traces) for traces in lines])[network.edge_to_line]
    groups = {}
    for index, (_, name, label) in enumerate(sets):
        groups[name] = np.unique(network.edges[edge_to_set == index], axis=0)
        if len(groups[name]) == 0:
            raise BadInput(
                f"{label}spacing: with this seed, no line of {name!r} lies inside the specimen. "
                "Lower the spacing, or give a point well inside the specimen as `through`."
            )
    triangles, others = fill(unit, network, rng)
    return triangles, others | groups


def _traces(unit: Outline, element_size: float, one: JointSet, label: str, rng: np.random.Generator) -> Reals:
    """Checks a set, and returns the ends of its joints in and around the specimen."""
    dip = math.radians(checks.number(label + "dip", one.dip, -360, 360))
    spacing = checks.resolved(label + "spacing", one.spacing, element_size, LEAST_MEAN)
    dip_scatter = math.radians(checks.number(label + "dip_scatter", one.dip_scatter, 0, 30))
    spacing_scatter = checks.number(label + "spacing_scatter", one.spacing_scatter, 0, 1)
    persistence = checks.number(label + "persistence", one.persistence, 0.01, 1)
    length_scatter = checks.number(label + "length_scatter", one.length_scatter, 0, 1)
    if persistence == 1 and (one.length is not None or length_scatter > 0):
        raise BadInput(f"{label}length: joints with a persistence of 1 have no ends. Lower it, or give no length.")
    if persistence < 1 and one.length is None:
        raise BadInput(f"{label}length: a persistence under 1 needs the joints' mean length. Give it.")

    along, across = direction(dip), direction(dip + math.pi / 2)
    center, half = unit.bounds.mean(axis=0), np.diff(unit.bounds, axis=0)[0] / 2
    # Joints that are centered outside the specimen can turn into it, so the planes reach beyond it.
    diagonal = 2 * float(norm(half))
    length = 0.0 if one.length is None else checks.resolved(label + "length", one.length, element_size, LEAST_MEAN)
    extent = min(length, diagonal) * (1 + 3 * length_scatter) if persistence < 1 else diagonal
    reach = float(np.abs(across) @ half) + min(2 * dip_scatter, 1) * extent
    if one.through is None:
        offsets = _sequence(-reach - (RUN_UP + rng.random()) * spacing, reach, [spacing], spacing_scatter, rng)
    else:
        through = checked_point(label + "through", one.through, unit, element_size)
        first = float((through - center) @ across)
        below = -_sequence(-first, reach, [spacing], spacing_scatter, rng)[:0:-1]
        offsets = np.concatenate([below, _sequence(first, reach, [spacing], spacing_scatter, rng)])
        center = through - first * across  # so that a persistent joint turns about that point, and stays on it
    feet = center + offsets[np.abs(offsets) <= reach, None] * across

    if persistence == 1:
        middles, lengths = feet, np.full(len(feet), 2 * (diagonal + reach))
    else:
        bridge = length * (1 - persistence) / persistence
        if bridge < LEAST_MEAN * (1 - 1e-5):
            raise BadInput(
                f"{label}persistence: {persistence:g} leaves bridges of {bridge * element_size:g}, too short for the "
                f"mesh. Lower it, raise length, or lower element_size to {bridge * element_size / LEAST_MEAN:g}."
            )
        middles, lengths = _break_planes(unit, feet, along, [length, bridge], length_scatter, extent, rng)
    arms = lengths[:, None] / 2 * direction(rng.normal(dip, dip_scatter, len(middles)))
    return np.stack([middles - arms, middles + arms], axis=1)


def _break_planes(
    unit: Outline,
    feet: Reals,
    along: Reals,
    means: list[float],
    scatter: float,
    margin: float,
    rng: np.random.Generator,
) -> tuple[Reals, Reals]:
    """Lays joints and bridges in turn along the plane through each foot. Returns the joints' middles and lengths."""
    (x0, y0), (x1, y1) = unit.bounds
    enters, leaves = Rectangle(x1 - x0 + 2 * margin, y1 - y0 + 2 * margin).chord(
        feet - unit.bounds[0] + margin, np.broadcast_to(along, feet.shape)
    )
    middles, lengths = [np.empty((0, 2))], [np.empty(0)]
    for foot, enter, leave in zip(feet, enters, leaves, strict=True):
        if enter < leave:
            ends = _sequence(enter - (RUN_UP + rng.random()) * sum(means), leave, means, scatter, rng)
            ends = ends[:-1].reshape(-1, 2)
            ends = ends[(ends[:, 1] > enter) & (ends[:, 0] < leave)]
            middles.append(foot + ends.mean(axis=1)[:, None] * along)
            lengths.append(ends[:, 1] - ends[:, 0])
    return np.concatenate(middles), np.concatenate(lengths)


def _sequence(start: float, end: float, means: list[float], scatter: float, rng: np.random.Generator) -> Reals:
    """Returns places from `start` to beyond `end`, whose intervals take the `means` in turn.

    An interval is 1 plus a gamma variate, so it keeps its mean and its scatter and is never too short to mesh.
    """
    places = np.array([start])
    while places[-1] < end:
        intervals = np.tile(means, math.ceil((end - places[-1]) / sum(means)))
        if scatter > 1e-9:
            scale = (scatter * intervals) ** 2 / (intervals - 1)
            intervals = 1 + rng.gamma((intervals - 1) / scale, scale)
        places = np.concatenate([places, places[-1] + np.cumsum(intervals)])
    return places
