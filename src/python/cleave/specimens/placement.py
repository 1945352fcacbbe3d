"""Moves particles until they do not overlap: soft particles push each other apart, and slide without turning."""

import numpy as np
from scipy.spatial import KDTree

from cleave.arrays import Integers, Reals
from cleave.specimens.outline import Outline, depth
from cleave.specimens.particles import Particles, support
from cleave.specimens.vectors import Flags, dot, norm


class Crowd:
    """Particles inside an outline, all enlarged by `scale`, that should keep `gap` from each other and from it."""

    def __init__(self, outline: Outline, particles: Particles, gap: float, rng: np.random.Generator) -> None:
        self.outline, self.particles, self.gap = outline, particles, gap
        self.scale = 1.0
        self.skin = float(np.median(particles.radii))
        radii = particles.radii
        low, high = outline.bounds
        self.centers: Reals = rng.uniform(low, high, (len(radii), 2))
        for _ in range(50):
            outside = depth(outline, self.centers) < radii
            self.centers[outside] = rng.uniform(low, high, (int(outside.sum()), 2))
        if particles.corners is not None:
            self._normals, self._distances = particles.sides()
        self._list_neighbors()

    def enlarge(self, scale: float) -> None:
        """Raises `scale`, which may be lowered without this."""
        self.scale = scale
        self._list_neighbors()

    def overlaps(self) -> tuple[Reals, Reals]:
        """How deep each of the listed `pairs` overlaps, gap included, and the way from its first to its second."""
        if norm(self.centers - self._listed_at).max() > self.skin / 2:
            self._list_neighbors()
        one, other = self.pairs
        apart = self.centers.take(other, axis=0) - self.centers.take(one, axis=0)
        if self.particles.corners is None:
            distance = np.maximum(norm(apart), 1e-100)
            return self.scale * self._reach + self.gap - distance, apart / distance[:, None]
        # Convex polygons are apart if they are so along the normal of any side of either.
        depths = self.scale * self._reach - self._axes[0] * apart[:, :1] - self._axes[1] * apart[:, 1:]
        least = depths.argmin(axis=1) + depths.shape[1] * np.arange(len(one))
        return depths.take(least) + self.gap, np.column_stack([axis.take(least) for axis in self._axes])

    def overshoots(self) -> Reals:
        """The vectors by which the listed `outermost` particles pass the outline, gap included, corner by corner."""
        centers = self.centers[self.outermost, None]
        if self.particles.corners is None:
            margin = self.scale * self.particles.radii[self.outermost, None, None] + self.gap
            return self.outline.overshoot(centers, margin)
        return self.outline.overshoot(centers + self.scale * self.particles.corners[self.outermost], self.gap)

    def deepest(self) -> Reals:
        """Each particle's deepest overlap with another or with the outline, or 0."""
        depths, _ = self.overlaps()
        deepest = np.zeros(len(self.centers))
        deepest[self.outermost] = norm(self.overshoots()).max(axis=1)
        for particle in self.pairs:
            np.maximum.at(deepest, particle, depths)
        return deepest

    def relax(self, steps: int) -> None:
        """Lowers the sum of the squared overlaps, by Nesterov's descent with restarts."""
        count = len(self.centers)
        velocity = np.zeros((count, 2))
        since_restart = 0
        for _ in range(steps):
            depths, normals = self.overlaps()
            touch = np.flatnonzero(depths > 0)
            (one, other), push = self.pairs[:, touch], depths[touch, None] * normals[touch]
            force = np.column_stack([np.bincount(other, p, count) - np.bincount(one, p, count) for p in push.T])
            force = force.astype(np.float64)
            contacts = np.bincount(one, minlength=count) + np.bincount(other, minlength=count)
            overshoots = self.overshoots()
            force[self.outermost] -= overshoots.sum(axis=1)
            contacts[self.outermost] += (norm(overshoots) > 0).sum(axis=1)
            if not contacts.any():
                return
            since_restart = since_restart + 1 if dot(force, velocity).sum() >= 0 else 0
            # A particle's stiffness grows with its contacts, so its step must shrink with them.
            step = force / (1.0 + np.maximum(contacts, 3))[:, None]
            velocity = since_restart / (since_restart + 3) * velocity + step
            self.centers += velocity

    def shake(self, sweeps: int, rng: np.random.Generator) -> None:
        """Moves particles that do not overlap at random, and undoes each move that makes them."""
        for _ in range(sweeps):
            before = self.centers.copy()
            has_moved: Flags = rng.random(len(before)) < 0.5
            stride = self.skin * rng.uniform(0.02, 0.3)
            self.centers += has_moved[:, None] * rng.uniform(-stride, stride, before.shape)
            while (undo := has_moved & (self.deepest() > 0)).any():
                self.centers[undo] = before[undo]
                has_moved &= ~undo

    def _list_neighbors(self) -> None:
        """Lists the pairs that may touch, and the particles that may reach the outline, within half a skin."""
        self._listed_at = self.centers.copy()
        radii = self.scale * self.particles.radii + (self.gap + self.skin) / 2
        self.pairs = near_pairs(self.centers, radii)
        self.outermost = np.flatnonzero(depth(self.outline, self.centers) < radii + self.gap)
        one, other = self.pairs
        corners = self.particles.corners
        if corners is None:
            self._reach = self.particles.radii[one] + self.particles.radii[other]
            return
        first, second = self._normals[one], self._normals[other]
        self._axes = np.ascontiguousarray(np.concatenate([first, -second], axis=1).transpose(2, 0, 1))
        self._reach = np.hstack(
            [
                self._distances[one] + support(corners[other], -first),
                self._distances[other] + support(corners[one], -second),
            ]
        )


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
