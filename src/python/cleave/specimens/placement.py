"""Moves particles until they do not overlap. They are soft and have no friction, and push each other apart."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from cleave.arrays import Integers, Reals
from cleave.specimens.outline import Outline, depth
from cleave.specimens.particles import Particles
from cleave.specimens.vectors import cross, dot, norm, turned


@dataclass(frozen=True)
class Overlaps:
    """Pairs of particles that overlap, gap included."""

    one: Integers
    other: Integers
    depths: Reals
    normals: Reals  # from `one` to `other`
    places: Reals  # where they push


class Crowd:
    """Particles inside an outline, all enlarged by `scale`, that should keep `gap` from each other and from it."""

    def __init__(
        self, outline: Outline, particles: Particles, gap: float, scale: float, rng: np.random.Generator
    ) -> None:
        self.outline, self.particles, self.gap = outline, particles, gap
        self.scale = scale  # it may only be lowered, as may `gap`, or the lists of neighbors would miss some
        self.skin = float(np.median(particles.radii))
        self.centers = np.zeros((len(particles.radii), 2))
        self.angles = np.zeros(len(particles.radii))
        if particles.corners is not None:
            self._normals, self._distances = particles.sides()
            self._is_distinct = (particles.corners != np.roll(particles.corners, -1, axis=1)).any(axis=2)
        self._throw(np.arange(len(particles.radii)), rng)

    def corners(self, which: Integers | slice = slice(None)) -> Reals:
        """The corners of polygons about their centers, as they are now turned and enlarged."""
        assert self.particles.corners is not None
        return self.scale * turned(self.particles.corners[which], self.angles[which])

    def overlaps(self) -> Overlaps:
        """Finds the pairs that overlap."""
        if norm(self.centers - self._listed_at).max() > self.skin / 2:
            self._list_neighbors()
        one, other = self._pairs
        apart = self.centers.take(other, axis=0) - self.centers.take(one, axis=0)
        distances = np.maximum(norm(apart), 1e-100)
        depths = self.scale * self._reach + self.gap - distances
        near = np.flatnonzero(depths > 0)
        one, other = one[near], other[near]
        if self.particles.corners is None:
            return Overlaps(one, other, depths[near], apart[near] / distances[near, None], self.centers[one])
        return self._polygon_overlaps(one, other)

    def overshoots(self) -> tuple[Reals, Reals]:
        """For each corner of the `outermost` particles, its arm and the vector by which it passes the outline's gap."""
        centers = self.centers[self.outermost, None]
        if self.particles.corners is None:
            margin = self.scale * self.particles.radii[self.outermost, None, None] + self.gap
            return np.zeros_like(centers), self.outline.overshoot(centers, margin)
        arms = self.corners(self.outermost)
        return arms, self.outline.overshoot(centers + arms, self.gap)

    def deepest(self, share: float = 1.0) -> Reals:
        """Each particle's deepest overlap with the outline, or its `share` of that with another, or 0."""
        overlaps = self.overlaps()
        deepest = np.zeros(len(self.centers))
        deepest[self.outermost] = norm(self.overshoots()[1]).max(axis=1)
        for particle in (overlaps.one, overlaps.other):
            np.maximum.at(deepest, particle, share * overlaps.depths)
        return deepest

    def rethrow(self, rounds: int, rng: np.random.Generator) -> None:
        """Throws the later of two that overlap anew. This fills the empty parts that pushing would never reach."""
        for _ in range(rounds):
            overlaps = self.overlaps()
            self._throw(np.unique(np.maximum(overlaps.one, overlaps.other)), rng)

    def relax(self, steps: int) -> None:
        """Lowers the sum of the squared overlaps, by Nesterov's descent with restarts."""
        velocity = np.zeros((len(self.centers), 3))
        since_restart = 0
        for _ in range(steps):
            forces, contacts = self._forces()
            if not contacts.any():
                return
            since_restart = since_restart + 1 if (forces * velocity).sum() >= 0 else 0
            # A particle's stiffness grows with its contacts, so its step must shrink with them.
            step = forces / (1.0 + np.maximum(contacts, 3))[:, None]
            velocity = since_restart / (since_restart + 3) * velocity + step
            self.centers += velocity[:, :2]
            self.angles += velocity[:, 2] / self.particles.radii

    def shake(self, sweeps: int, rng: np.random.Generator) -> None:
        """Moves particles that do not overlap at random, and undoes each move that makes them."""
        for _ in range(sweeps):
            before = self.centers.copy()
            has_moved = rng.random(len(before)) < 0.5
            stride = self.skin * rng.uniform(0.02, 0.3)
            self.centers += has_moved[:, None] * rng.uniform(-stride, stride, before.shape)
            while (undo := has_moved & (self.deepest() > 0)).any():
                self.centers[undo] = before[undo]
                has_moved &= ~undo

    def _forces(self) -> tuple[Reals, Integers]:
        """Each particle's force and its torque over its radius, and the number of its contacts."""
        overlaps = self.overlaps()
        arms, overshoots = self.overshoots()
        outer, corner = np.nonzero(overshoots.any(axis=2))
        pushes = overlaps.depths[:, None] * overlaps.normals
        particle = np.concatenate([overlaps.one, overlaps.other, self.outermost[outer]])
        pushes = np.concatenate([-pushes, pushes, -overshoots[outer, corner]])
        forces = np.zeros((len(self.centers), 3))
        for axis in range(2):
            forces[:, axis] = np.bincount(particle, pushes[:, axis], len(forces))
        if self.particles.corners is not None:
            paired = [overlaps.places - self.centers[side] for side in (overlaps.one, overlaps.other)]
            torques = cross(np.concatenate([*paired, arms[outer, corner]]), pushes)
            forces[:, 2] = np.bincount(particle, torques, len(forces)) / self.particles.radii
        return forces, np.bincount(particle, minlength=len(forces))

    def _polygon_overlaps(self, one: Integers, other: Integers) -> Overlaps:
        """Convex polygons overlap by the least depth to which a corner of either passes a side of the other."""
        corners, normals = self.corners() + self.centers[:, None], turned(self._normals, self.angles)
        levels = self.scale * self._distances + dot(normals, self.centers[:, None]) + self.gap
        count = len(one)
        one, other = np.concatenate([one, other]), np.concatenate([other, one])
        nx, ny = normals.T.take(one, axis=2)  # pairs go last, since NumPy is slow over short last axes
        lowest = np.full(nx.shape, np.inf)
        for x, y in zip(*corners.T.take(other, axis=2), strict=True):
            np.minimum(lowest, nx * x + ny * y, out=lowest)
        depths = (levels.T.take(one, axis=1) - lowest).reshape(2 * len(nx), count)
        touch = np.flatnonzero(depths.min(axis=0) > 0)
        side, is_swapped = np.divmod(depths[:, touch].argmin(axis=0), 2)
        one, other = one[touch + count * is_swapped], other[touch + count * is_swapped]

        # The push is shared by the corners that pass the side. At the deepest alone, flush sides would rock forever.
        normal, start = normals[one, side], corners[one, side]
        along = normal[:, ::-1] * [-1, 1]
        passed = np.maximum(levels[one, side, None] - dot(corners[other], normal[:, None]), 1e-100)
        span = dot(corners[one, (side + 1) % len(nx)] - start, along)
        offsets = np.clip(dot(corners[other] - start[:, None], along[:, None]), 0, span[:, None])
        weights = passed * self._is_distinct[other]
        places = start + ((weights * offsets).sum(axis=1) / weights.sum(axis=1))[:, None] * along
        return Overlaps(one, other, passed.max(axis=1), normal, places)

    def _throw(self, which: Integers, rng: np.random.Generator) -> None:
        """Puts particles at random places, clear of the outline if a few tries can."""
        low, high = self.outline.bounds
        for _ in range(30):
            self.centers[which] = rng.uniform(low, high, (len(which), 2))
            which = which[depth(self.outline, self.centers[which]) < self.particles.radii[which] + self.gap]
            if len(which) == 0:
                break
        self._list_neighbors()

    def _list_neighbors(self) -> None:
        """Lists the pairs that may touch, and the particles that may reach the outline, within half a skin."""
        self._listed_at = self.centers.copy()
        radii = self.scale * self.particles.radii + (self.gap + self.skin) / 2
        self._pairs = near_pairs(self.centers, radii)
        self._reach = self.particles.radii[self._pairs].sum(axis=0)
        self.outermost = np.flatnonzero(depth(self.outline, self.centers) < radii + self.gap)


def near_pairs(centers: Reals, radii: Reals) -> Integers:
    """Returns the pairs of circles that overlap, as two rows. A search by octaves keeps a wide range cheap."""
    octaves = np.floor(np.log2(radii / radii.min()))
    found = []
    for octave in np.unique(octaves):
        large, rest = np.flatnonzero(octaves == octave), np.flatnonzero(octaves <= octave)
        reach = 2 * radii[large].max()
        near = KDTree(centers[large]).sparse_distance_matrix(KDTree(centers[rest]), reach, output_type="ndarray")
        one, other = large[near["i"]], rest[near["j"]]
        keep = (near["v"] < radii[one] + radii[other]) & ((octaves[other] < octave) | (one < other))
        found.append(np.stack([one[keep], other[keep]]))
    pairs = np.concatenate(found, axis=1)
    return np.ascontiguousarray(pairs[:, np.lexsort(pairs)])
