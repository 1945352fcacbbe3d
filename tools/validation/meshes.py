"""The sections of docs/validation.md on the pattern of the mesh."""

import math
from collections.abc import Iterator
from statistics import fmean

from .figures import Figure, band, near, shown
from .pictures import save_chart, save_meshes, save_picture
from .runs import Run, Runner
from .sections import section

SPECIMEN_WIDTH = 0.05
SPECIMEN = "generate='rectangle', size=[0.05, 0.1]"
FRICTION_ANGLE = 35
SLIP_ANGLE = 45 + FRICTION_ANGLE / 2
SLOPE = math.tan(math.radians(SLIP_ANGLE))
MOHR_COULOMB_MPA = 10 * SLOPE**2 + 2 * 15 * SLOPE
SEEDS = range(1, 6)


def patterns(size: float) -> dict[str, tuple[str, ...]]:
    """The specimen's meshes, with about as many triangles each."""
    geometry = (f"mesh.element_size={size}", "mesh.jitter=0")
    cells = round(0.76 * SPECIMEN_WIDTH / size)
    return {
        "pattern = gmsh": (*geometry, "mesh.pattern=gmsh"),
        "the same, jitter = 0.25": (*geometry, "mesh.pattern=gmsh", "mesh.jitter=0.25"),
        "rectangle with cells": (f"mesh={{{SPECIMEN}, cells=[{cells}, {2 * cells}]}}",),
        "pattern = irregular": (*geometry, "mesh.pattern=irregular"),
        "rectangle with element_size": (f"mesh={{{SPECIMEN}, element_size={size}}}",),
    }


@section
def mesh_patterns(run: Runner) -> Iterator[Figure]:
    plans = {label: run.check("confined", *overrides) for label, overrides in patterns(1e-3).items()}
    for label, plan in plans.items():
        step = plan["stable_step"] / plans["pattern = gmsh"]["stable_step"]
        yield Figure(label, f"{plan['elements']:,}; {plan['alignment']:.2f}; {plan['local_alignment']:.2f}; {step:.2f}")
    coarse = enumerate(patterns(5e-3).items())
    save_meshes("mesh_patterns", {label: run("confined", f"mesh{k}", *keys, "time=") for k, (label, keys) in coarse})


def stress_curve(rock: Run) -> list[tuple[float, float]]:
    return [(1e6 * row["time"], 1e-6 * row["lower.fy"] / SPECIMEN_WIDTH) for row in rock.history]


def peak_mpa(rock: Run) -> float:
    return max(stress for _, stress in stress_curve(rock))


def band_angle(rock: Run) -> int:
    """Of the straight strip, one element wide, that holds most of the first 60 facets to break."""
    cracks = rock.broken()[:60]

    def held(degrees: int) -> float:
        sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        offsets = [sorted(cosine * y - sine * x for x, y in (crack.start, crack.end)) for crack in cracks]
        spans = [(low, high, crack.length) for (low, high), crack in zip(offsets, cracks, strict=True)]
        return max(
            sum(length for low, high, length in spans if low >= edge and high - edge <= 3.5e-3) for edge, _ in offsets
        )

    best = max(range(180), key=held)
    return min(best, 180 - best)


@section
def confined(run: Runner) -> Iterator[Figure]:
    rocks = [run("confined", f"seed{seed}", f"mesh.seed={seed}") for seed in SEEDS]
    for seed, rock in zip(SEEDS, rocks, strict=True):
        yield near(f"mesh {seed}: first peak, MPa", peak_mpa(rock), MOHR_COULOMB_MPA, 0.1)
    angles = [band_angle(rock) for rock in rocks]
    yield Figure("the band's angle on each, degrees", ", ".join(map(str, angles)))
    yield near("its mean", fmean(angles), SLIP_ANGLE, 0.15)
    rectangle = run("confined", "rectangle", *patterns(3.5e-3)["rectangle with element_size"])
    yield near("the irregular rectangle, with no jitter: first peak, MPa", peak_mpa(rectangle), MOHR_COULOMB_MPA, 0.1)
    lattices = {
        jitter: run("confined", f"gmsh{jitter}", "mesh.pattern=gmsh", f"mesh.jitter={jitter}", "time.end=1.2e-3")
        for jitter in (0, 0.25, 0.5)
    }
    for jitter, rock in lattices.items():
        yield Figure(f'`pattern = "gmsh"`, `jitter = {jitter}`: peak by 1.2 ms, MPa', shown(peak_mpa(rock)))
    curves = {"irregular": stress_curve(rocks[0]), "lattice, jitter 0.25": stress_curve(lattices[0.25])}
    curves["Mohr-Coulomb"] = [(0, MOHR_COULOMB_MPA), (1200, MOHR_COULOMB_MPA)]
    save_chart("confined", "time, µs", "axial stress, MPa", curves)
    save_picture(rocks[3], "confined")


def crack_angle(beam: Run) -> float:
    """From the notch's tip to the broken facet that is nearest to 40 mm away."""
    offsets = [(crack.middle[0] + 0.0508, crack.middle[1] - 0.019) for crack in beam.broken()]
    x, y = min(offsets, key=lambda offset: abs(math.hypot(*offset) - 0.04))
    return math.degrees(math.atan2(y, x))


@section
def offset_notch(run: Runner) -> Iterator[Figure]:
    for pattern in ("irregular", "gmsh"):
        beams = [run("offset_notch", f"{pattern}{s}", f"mesh.pattern={pattern}", f"mesh.seed={s}") for s in SEEDS]
        save_picture(beams[0], f"offset_notch_{pattern}")
        if pattern == "gmsh":
            yield Figure('the same five with `pattern = "gmsh"`', ", ".join(f"{crack_angle(b):.0f}" for b in beams))
            continue
        for seed, beam in zip(SEEDS, beams, strict=True):
            yield band(f"mesh {seed}: the crack's angle, degrees", crack_angle(beam), 50, 72)
