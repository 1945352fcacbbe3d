"""The sections of docs/validation.md on plastic and orthotropic materials."""

import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from .figures import Figure, above, below, near, shown
from .pictures import save_chart, save_picture
from .runs import Point, Run, Runner
from .sections import section

SHEAR_YIELD = 1e-3 / math.sqrt(3)  # of the cylinder and the block under the punch
Matrix = list[list[float]]


def first_below(run: Run, column: str, level: float) -> float:
    """The time at which a column first falls through `level`."""
    a, b = next((a, b) for a, b in pairwise(run.history) if a[column] > level >= b[column])
    return a["time"] + (b["time"] - a["time"]) * (a[column] - level) / (a[column] - b[column])


@section
def plate_impact(run: Runner) -> Iterator[Figure]:
    plate = run("plate_impact")
    bulk, shear, density, limit = 200e9 / 1.2, 200e9 / 2.6, 7850, 400e6 * 0.7 / 0.4
    elastic, plastic = math.sqrt((bulk + 4 * shear / 3) / density), math.sqrt(bulk / density)
    peak = limit + density * plastic * (40 - limit / (density * elastic))
    first, second = 7e-3 / elastic, 7e-3 / plastic

    def speed(stress: float) -> float:
        return 4e-3 / (first_below(plate, "far.sxx", -stress) - first_below(plate, "near.sxx", -stress))

    between = [row for row in plate.history if abs(row["time"] - (first + second) / 2) < (second - first) / 4]
    yield near("the precursor, MPa", -fmean(row["far.sxx"] for row in between) / 1e6, limit / 1e6, 0.03)
    yield near("its speed, m/s", speed(limit / 2), elastic, 0.03)
    yield near("the speed of the plastic front, m/s", speed((limit + peak) / 2), plastic, 0.03)
    yield near("the stress behind it, MPa", -plate.end["far.sxx"] / 1e6, peak / 1e6, 0.03)
    steps = [(0, 0), (first, 0), (first, limit), (second, limit), (second, peak), (1.8e-6, peak)]
    curves = {
        "cleave": [(1e6 * row["time"], -row["far.sxx"] / 1e6) for row in plate.history],
        "theory": [(1e6 * time, stress / 1e6) for time, stress in steps],
    }
    save_chart("plate_impact", "time, µs", "compression 7 mm deep, MPa", curves)


@section
def thick_cylinder(run: Runner) -> Iterator[Figure]:
    collapse = 2 * SHEAR_YIELD * math.log(2)
    a, b = (run("thick_cylinder").history[row] for row in (-21, -1))
    pressure = (b["external"] - a["external"]) / (2 * math.pi * (b["bore.ux"] - a["bore.ux"]))
    yield near("the pressure in steady flow, over the yield stress", pressure / 1e-3, collapse / 1e-3, 0.03)

    def growth(share: float) -> float:
        load = f"boundary={{on='inner', pressure={share * collapse}, amplitude=[[0, 0], [200, 1]]}}"
        loaded = run("thick_cylinder", str(share), load, "time.end=400")
        return loaded.end["bore.ux"] / loaded.at(250)["bore.ux"]

    yield below("held at 97% of the theory's pressure: growth of the bore's displacement", growth(0.97), 1.05)
    yield above("held at 103%: the same", growth(1.03), 2)


@section
def flat_punch(run: Runner) -> Iterator[Figure]:
    curves: dict[str, list[Point]] = {}
    for refine in (0, 1):
        punch = run("flat_punch", str(refine), f"mesh.refine={refine}")
        label = f"{shown(punch.summary['elements'])} elements"
        curves[label] = [(-row["center.uy"], -row["punch.fy"] / SHEAR_YIELD) for row in punch.history]
        yield near(f"{label}: pressure over the yield stress in shear", curves[label][-1][1], 2 + math.pi, 0.05)
        yield below("its change over the last half, %", 100 * abs(curves[label][-1][1] / curves[label][80][1] - 1), 1)
    curves["Prandtl"] = [(0, 2 + math.pi), (0.06, 2 + math.pi)]
    save_chart("flat_punch", "depth over the half-width", "pressure over the yield stress in shear", curves)


@section
def biaxial_test(run: Runner) -> Iterator[Figure]:
    curves = {}
    for dilation in (30, 0):
        for confinement in (0, 10, 30):
            stress = -1e6 * confinement
            settings = [f"initial.stress=[{stress}, {stress}, 0, {stress}]", f"boundary.0.pressure={-stress}"]
            rock = run("biaxial_test", f"{dilation}-{confinement}", f"material.dilation_angle={dilation}", *settings)
            peak = max(row["bottom.fy"] / (0.05 + 2 * row["center.ux"]) for row in rock.history) / 1e6
            strength = 3 * confinement + 20 * math.sqrt(3)
            yield near(f"dilation of {dilation}°, under {confinement} MPa: strength, MPa", peak, strength, 0.02)
            if dilation > 0:
                curve = [(-2000 * row["center.uy"], -row["center.syy"] / 1e6) for row in rock.history]
                curves[f"under {confinement} MPa"] = curve
    save_chart("biaxial_test", "shortening, %", "axial stress, MPa", curves)


def turned(own: Matrix, rows: Matrix) -> Matrix:
    """R M R^T."""
    return [[sum(a[i] * own[i][j] * b[j] for i in range(3) for j in range(3)) for b in rows] for a in rows]


def sheet_compliance(angle: float) -> Matrix:
    """Of the glass fiber in epoxy, in plane stress, over xx, yy and the engineering shear."""
    c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    own = [[1 / 40e9, -0.28 / 40e9, 0], [-0.28 / 40e9, 1 / 10e9, 0], [0, 0, 1 / 4e9]]
    return turned(own, [[c * c, s * s, -c * s], [s * s, c * c, c * s], [2 * c * s, -2 * c * s, c * c - s * s]])


def plane_waves(angle: float) -> dict[str, tuple[float, float]]:
    """The speed, and the direction of motion, of the two waves that run along x."""
    c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    scale = 1 / (1 - 0.28**2 / 4)
    own = [[40e9 * scale, 2.8e9 * scale, 0], [2.8e9 * scale, 10e9 * scale, 0], [0, 0, 4e9]]
    (xx, xy), (_, yy) = turned(own, [[c * c, s * s, -2 * c * s], [c * s, -c * s, c * c - s * s]])
    mean, radius, direction = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy), math.atan2(2 * xy, xx - yy) / 2
    return {
        "fast": (math.sqrt((mean + radius) / 2000), direction),
        "slow": (math.sqrt((mean - radius) / 2000), direction + math.pi / 2),
    }


@section
def orthotropic_strip(run: Runner) -> Iterator[Figure]:
    for angle in (0, 30, 90):
        probes = run("orthotropic_strip", str(angle), f"material.angle={angle}").summary["probes"]
        stretch, shear = probes["along"]["displacement"][0] / 4, probes["across"]["displacement"][0]
        compliance = sheet_compliance(angle)
        yield near(f"{angle}°: modulus, GPa", 1e-3 / stretch, 1e-9 / compliance[0][0], 0.01)
        if angle == 30:
            coupling = compliance[2][0] / compliance[0][0]
            yield near("30°: shear over stretch, reversed", -shear / stretch, -coupling, 0.01)
        for name, (speed, direction) in plane_waves(angle).items():
            x, y = math.cos(direction), math.sin(direction)
            motion = f"initial.velocity=['{x} * cos(pi * x)', '{y} * cos(pi * x)']"
            wave = run("orthotropic_wave", f"{angle}-{name}", f"material.angle={angle}", motion)
            quarter = first_below(wave, "center.vx" if x > y else "center.vy", 0)
            yield near(f"{angle}°: speed of the {name} wave, m/s", 0.5 / quarter, speed, 0.01)


@section
def shale_disc(run: Runner) -> Iterator[Figure]:
    def peak(disc: Run) -> float:
        return max(row["lower.fy"] for row in disc.history)

    bedded = run("shale_disc")
    save_picture(bedded, "shale_disc")
    strong = [f"cohesive.1.{key}" for key in ("strength=7e6", "shear_strength=40e6", "fracture_energy=50")]
    massive = run("shale_disc", "strong", *strong, "time.end=2e-3")
    yield Figure("peak load with weak and with strong bedding, N", f"{shown(peak(bedded))}; {shown(peak(massive))}")
    yield below("their ratio", peak(bedded) / peak(massive), 0.9)
    first = bedded.broken()[:30]
    across = [(y - x * math.sqrt(3)) / 2 for crack in first for x, y in (crack.start, crack.end)]
    on_bedding = sum(abs(a - b) < 1e-9 for a, b in zip(across[0::2], across[1::2], strict=True))
    yield above("of the first 30 facets to break, those along the bedding", on_bedding, 20)


@section
def coated_metal(run: Runner) -> Iterator[Figure]:
    sheet = run("coated_metal")
    save_picture(sheet, "coated_metal", source="deformed")
    count = sum((crack.start[1] < 45e-6) != (crack.end[1] < 45e-6) for crack in sheet.broken())
    yield above("cracks through the coating", count, 2)
    least = 60 * 200 / (150 / math.sqrt(3))
    yield Figure("their mean spacing, µm", shown(1500 / count), f"{least:.0f} to {2 * least:.0f}")
    yield above("`plastic`, % of `external`", 100 * sheet.end["plastic"] / sheet.end["external"], 80)
