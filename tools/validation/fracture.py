"""The fracture sections of docs/validation.md: what each runs, and the figures that it reports."""

import math
from collections.abc import Iterator
from statistics import fmean, median

from .figures import Figure, above, band, below, near, shown
from .pictures import save_chart, save_picture
from .runs import Point, Run, Runner, read_csv
from .sections import needs_gpu, section

BAR_HISTORY = "output.history=96"
BAR_CELLS, BAR_STEP = (192, 48), 2e-9  # as in cases/notched_bar.toml
REFINEMENTS = (1, 2, 4, 8)


def tip_mm(row: dict[str, float]) -> float:
    """Both notched strips have a notch of 2 mm."""
    return 2 if math.isnan(row["crack_xmax"]) else 1e3 * row["crack_xmax"]


def tip_speed(run: Run, start: float, end: float) -> float:
    return 1e-3 * (tip_mm(run.at(end)) - tip_mm(run.at(start))) / (end - start)


def tip_curve(run: Run) -> list[Point]:
    return [(1e6 * row["time"], tip_mm(row)) for row in run.history]


def bar_figures(run: Run) -> Iterator[Figure]:
    yield Figure("elements", shown(run.summary["elements"]))
    yield Figure("tip at 8, 16 and 24 µs, mm", ", ".join(shown(tip_mm(run.at(t))) for t in (8e-6, 16e-6, 24e-6)))
    yield Figure("`fracture`, mJ", shown(1e3 * run.end["fracture"]))
    yield Figure("inserted; broken", f"{shown(run.end['cohesive_inserted'])}; {shown(run.end['cohesive_broken'])}")


@section
def notched_bar(run: Runner) -> Iterator[Figure]:
    bar = run("notched_bar", "", BAR_HISTORY)
    save_picture(bar, "notched_bar")
    yield near("elements", bar.summary["elements"], 36_864)
    yield near("nodes", bar.summary["nodes_initial"], 74_257)
    initial = 1e3 * bar.end["initial"]
    yield Figure("`initial`, mJ", f"{initial:.3f}", "26.584", "0.001 mJ", abs(initial - 26.584) <= 0.001)
    yield band("tip at 8 µs, mm", tip_mm(bar.at(8e-6)), 6.0, 6.6, 0.1)
    yield band("tip at 16 µs, mm", tip_mm(bar.at(16e-6)), 11.2, 12.0, 0.1)
    yield band("tip at 24 µs, mm: in the last cell", tip_mm(bar.end), 16 - 16 / 192, 16)
    yield band("`fracture`, mJ", 1e3 * bar.end["fracture"], 13.9, 14.7, 0.1)
    yield band("inserted", bar.end["cohesive_inserted"], 1580, 1720, 0.1)
    yield band("broken", bar.end["cohesive_broken"], 440, 485, 0.1)
    yield Figure("fragments", shown(bar.end["fragments"]))
    for term in ("contact", "numerical"):
        yield Figure(f"`{term}`, % of `initial`", f"{100 * bar.end[term] / bar.end['initial']:.1f}")


@section
def notched_bar_unstructured(run: Runner) -> Iterator[Figure]:
    bar = run("notched_bar_unstructured", "", BAR_HISTORY)
    save_picture(bar, "notched_bar_unstructured")
    yield from bar_figures(bar)


@section
def notched_bar_ppr(run: Runner) -> Iterator[Figure]:
    bar = run("notched_bar", "ppr", BAR_HISTORY, "cohesive.law=ppr", "model.kinematics=finite")
    save_picture(bar, "notched_bar_ppr")
    yield from bar_figures(bar)


def refined_bar(run: Runner, times: int, variant: str, *overrides: str) -> Run:
    """The notched bar with `times` as many cells each way, and a step that is as much shorter."""
    refined = [f"mesh.cells=[{BAR_CELLS[0] * times},{BAR_CELLS[1] * times}]", f"time.step={BAR_STEP / times}"]
    return run("notched_bar", f"x{times}_{variant}", *refined, "output.frames=0", *overrides)


def percent_lost(run: Run) -> float:
    return 100 * (run.end["contact"] + run.end["numerical"]) / run.end["initial"]


@section
@needs_gpu
def convergence(run: Runner) -> Iterator[Figure]:
    curves, means = {}, []
    for times in REFINEMENTS:
        bars = [
            refined_bar(run, times, f"seed{seed}", f"seed={seed}", "time.end=16e-6", "output.history=64")
            for seed in (1, 2, 3)
        ]
        label = f"{BAR_CELLS[0] * times:,} x {BAR_CELLS[1] * times} cells"
        tips, spent = [tip_mm(bar.end) for bar in bars], [1e3 * bar.end["fracture"] for bar in bars]
        yield Figure(f"{label}: tip, mm", ", ".join(f"{tip:.2f}" for tip in tips))
        yield Figure(f"{label}: `fracture`, mJ", ", ".join(f"{energy:.2f}" for energy in spent))
        yield Figure(f"{label}: energy lost, %", ", ".join(f"{percent_lost(bar):.1f}" for bar in bars))
        curves[label] = tip_curve(bars[0])
        means.append((fmean(tips), fmean(spent)))
    save_chart("convergence", "time, µs", "crack tip, mm", curves)
    for name, coarser, finest in zip(("tip", "`fracture`"), means[-2], means[-1], strict=True):
        yield below(f"change of the mean {name} in the last refinement, %", 100 * abs(finest / coarser - 1), 3)
    yield below("finest: speed from 8 to 16 µs, m/s", max(tip_speed(bar, 8e-6, 16e-6) for bar in bars), 939)

    whole = refined_bar(run, REFINEMENTS[-1], "whole")
    save_picture(whole, "notched_bar_converged", halve=False)
    yield Figure("finest, to 24 µs: elements; steps", f"{whole.summary['elements']:,}; {whole.summary['steps']:,}")
    yield Figure(
        "finest, to 24 µs: inserted; broken",
        f"{shown(whole.end['cohesive_inserted'])}; {shown(whole.end['cohesive_broken'])}",
    )
    yield Figure(
        "finest, to 24 µs: `fracture`, mJ; energy lost, %",
        f"{1e3 * whole.end['fracture']:.2f}; {percent_lost(whole):.1f}",
    )
    seconds = whole.summary["seconds"]  # printed only, since the page holds nothing that depends on the machine
    print(
        f"the finest bar to 24 µs on {whole.summary['device']}: "
        f"{seconds['stepping']:.2f} s of stepping, {seconds['total']:.2f} s in all"
    )


@section
def straight_crack(run: Runner) -> Iterator[Figure]:
    for step, tip, energies in ((2, 7.625, (2.019, 10.878, 5.814)), (0.5, 7.708, (2.029, 10.863, 5.827))):
        strip = run("straight_crack", f"{step}ns", f"time.step={step}e-9", "output.history=16")
        ours = tip_mm(strip.end)
        yield Figure(f"{step} ns: tip, mm", shown(ours), shown(tip), "one cell", abs(ours - tip) <= 8 / 96)
        for term, reference in zip(("fracture", "strain", "kinetic"), energies, strict=True):
            yield near(f"{step} ns: `{term}`, J", strip.end[term], reference, 0.01)
        fastest = max(tip_speed(strip, i * 0.5e-6, i * 0.5e-6 + 2e-6) for i in range(13))
        yield below(f"{step} ns: top speed over 2 µs, m/s", fastest, 939)
    yield near("`initial`, J", strip.end["initial"], 18.72, 0.01)
    save_picture(strip, "straight_crack")


@section
def expanding_bar(run: Runner) -> Iterator[Figure]:
    young, density, strength, toughness = 275e9, 2750, 300e6, 100
    unit_size = young * toughness / strength**2
    unit_rate = math.sqrt(young / density) * strength**3 / (young**2 * toughness)
    for rate, length, overrides, fewest, most in (
        ("1e4", 10e-3, ["time.end=6e-7"], 22, 24),
        ("1e5", 10e-3, [], 66, 75),
        ("1e6", 2e-3, ["mesh.size=[2e-3,2e-6]", "time.step=3e-11", "time.end=6e-8"], 53, 63),
    ):
        velocity = f'"{rate} * (x - {length / 2})"'
        overrides += [f"initial.velocity=[{velocity},0]", f"boundary.velocity_x={velocity}"]
        bar = run("expanding_bar", rate, *overrides)
        by_law = length * (1 + 4.5 * (float(rate) / unit_rate) ** (2 / 3)) / (4.5 * unit_size)
        yield band(f"fragments at {rate} /s, and the solver's", bar.end["fragments"], fewest, most, 0.15)
        yield near(f"fragments at {rate} /s, and the law's", bar.end["fragments"], by_law, 0.2)
        if rate == "1e5":
            save_picture(bar, "expanding_bar")


@section
def expanding_plate(run: Runner) -> Iterator[Figure]:
    plate = run("expanding_plate", "", "output.history=50")
    save_picture(plate, "expanding_plate")
    yield near("inserted", plate.end["cohesive_inserted"], 22_600, 0.12)
    yield band("broken", plate.end["cohesive_broken"], 3080, 3150, 0.12)
    yield band("fragments", plate.end["fragments"], 261, 277, 0.12)
    yield near("`fracture`, J", plate.end["fracture"], 34.5, 0.12)


@section
def crushed_block(run: Runner) -> Iterator[Figure]:
    block = run("crushed_block")
    save_picture(block, "crushed_block")
    yield band("`external`, J", block.end["external"], 1.48, 1.59, 0.15)
    yield band("`friction`, % of it", 100 * block.end["friction"] / block.end["external"], 45, 49, 0.15)
    yield band("`fracture`, J", block.end["fracture"], 0.43, 0.50, 0.15)
    free = [f"boundary.{entry}=" for entry in (5, 4, 3, 2)]
    for variant, label, overrides in (("held", "", []), ("free", ", without the corner supports", free)):
        ends = [run("crushed_block", f"{variant}_{seed}", f"seed={seed}", *overrides).end for seed in range(1, 6)]
        means = [fmean(end[term] for end in ends) for term in ("external", "friction", "fracture")]
        yield Figure(
            f"the same three, mean of five seeds{label}",
            ", ".join(map(shown, (means[0], 100 * means[1] / means[0], means[2]))),
        )


@section
def spall(run: Runner) -> Iterator[Figure]:
    bar = run("spall")
    save_picture(bar, "spall")
    cracks = bar.broken()
    yield near("broken facets", len(cracks), 1)
    yield near("its place, mm", round(1e3 * cracks[0].middle[0], 9), 2)
    yield near("it cracks at, µs", 1e6 * cracks[0].inserted_at, 2e3 / math.sqrt(260e9 / 3690), 0.02)


@section
def kalthoff(run: Runner) -> Iterator[Figure]:
    plate = run("kalthoff")
    save_picture(plate, "kalthoff")
    offsets = [(crack.middle[0] - 50e-3, crack.middle[1] - 25e-3) for crack in plate.broken()]
    angles = [math.degrees(math.atan2(y, x)) for x, y in offsets if abs(math.hypot(x, y) - 30e-3) < 0.5e-3 and y > 0]
    yield Figure("elements", shown(plate.summary["elements"]))
    yield band("angle to the crack 30 mm from the tip, degrees", median(angles), 60, 75)
    yield Figure("first facet broken at, µs", shown(1e6 * plate.broken()[0].broken_at))


@section
def brazilian(run: Runner) -> Iterator[Figure]:
    disc = run("brazilian")
    save_picture(disc, "brazilian")
    intact = [row for row in disc.history if row["cohesive_inserted"] == 0]
    ratios = [row["center.sxx"] * math.pi * 50e-3 / (2 * row["lower.fy"]) for row in intact[len(intact) // 2 :]]
    yield near("center tension over 2P/(πDt), at its worst", max(ratios, key=lambda r: abs(r - 1)), 1, 0.03)
    peak = max(row["lower.fy"] for row in disc.history)
    yield Figure("2P/(πDt) at the peak load, over the strength", shown(2 * peak / (math.pi * 50e-3) / 5e6))
    on_diameter = [crack for crack in disc.broken() if abs(crack.middle[0]) < 5e-3]
    sections = [(i + 0.5) * 0.5e-3 - 25e-3 for i in range(100)]
    met = sum(any((c.start[1] < y) != (c.end[1] < y) for c in on_diameter) for y in sections)
    yield band("% of the loaded diameter with a broken facet within 5 mm", met, 95, 100)


@section
def exploding_ring(run: Runner) -> Iterator[Figure]:
    count = 1
    for pressure in (120, 200, 300):
        ring = run("exploding_ring", f"{pressure}MPa", f"boundary.pressure={pressure}e6", "output.history=50")
        areas = [fragment["area"] for fragment in read_csv(ring.folder / "fragments.csv")]
        fewer, count = count, sum(area > 0.005 * sum(areas) for area in areas)
        yield above(f"{pressure} MPa: fragments above 0.5% of the ring", count, fewer)
        cracks = ring.broken()
        radial = sum(abs(math.hypot(*c.end) - math.hypot(*c.start)) for c in cracks) / sum(c.length for c in cracks)
        yield above(f"{pressure} MPa: radial share of the cracks' length", radial, 0.8)
        if pressure == 200:
            save_picture(ring, "exploding_ring")


@section
def polycrystal(run: Runner) -> Iterator[Figure]:
    def on_boundaries(sample: Run) -> float:
        cracks = sample.broken()
        return 100 * sum(c.length for c in cracks if c.strength < 600e6) / sum(c.length for c in cracks)

    weak = run("polycrystal", "", "output.history=50")
    save_picture(weak, "polycrystal")
    yield above("% of the broken length on grain boundaries", on_boundaries(weak), 90)
    yield above("fragments", weak.end["fragments"], 1)
    # A strength just under the grains' still tells the boundaries apart.
    even = run(
        "polycrystal", "even", "output.history=50", "cohesive.1.strength=599e6", "cohesive.1.fracture_energy=100"
    )
    yield below("that % with boundaries as strong as the grains", on_boundaries(even), 50)


@section
def single_facet(run: Runner) -> Iterator[Figure]:
    ppr = ["cohesive.law=ppr", "cohesive.shear_fracture_energy=20", "cohesive.alpha=2.5", "cohesive.beta=2.2"]
    sheared = ["boundary.1.displacement_x=1e-6", "boundary.1.displacement_y=0"]
    sheared += ["boundary.2.displacement_x=", "boundary.2.displacement_y=0"]
    curves = {}
    for label, overrides, energy, axis in (
        ("linear, pulled", [], 10, "y"),
        ("linear, sheared", sheared, 10, "x"),
        ("PPR, pulled", ppr, 10, "y"),
        ("PPR, sheared", ppr + sheared, 20, "x"),
    ):
        probe = ["probe.0.name=grip", "probe.0.at=[0.5e-3,2e-3]"]
        facet = run("single_facet", label.replace(", ", "_"), *overrides, *probe)
        curves[label] = [(1e6 * row[f"grip.u{axis}"], 1e-3 * row[f"top.f{axis}"]) for row in facet.history]
        yield near(f"{label}: work to failure, J/m²", facet.end["external"] / 1e-3, energy, 0.005)
        spent = [row["fracture"] + row["numerical"] + row["contact"] for row in (facet.at(1e-3), facet.at(3e-3))]
        yield below(
            f"{label}: share of that spent in unloading and reloading",
            abs(spent[1] - spent[0]) / (energy * 1e-3),
            0.005,
        )
    save_chart("single_facet", "displacement of the grip, µm", "traction, MPa", curves)


@section
def spinning_block(run: Runner) -> Iterator[Figure]:
    block = run("spinning_block")
    before, after = block.momenta(0), block.momenta()
    yield below("relative change of momentum", math.dist(before[:2], after[:2]) / math.hypot(*before[:2]), 1e-10)
    yield below("relative change of angular momentum", abs(after[2] / before[2] - 1), 1e-10)
    curves: dict[str, list[Point]] = {"along the block": [], "across the block": []}
    for row in block.history:
        mean, half = (row["center.sxx"] + row["center.syy"]) / 2, (row["center.sxx"] - row["center.syy"]) / 2
        turned = half * math.cos(2e4 * row["time"]) + row["center.sxy"] * math.sin(2e4 * row["time"])
        for curve, stress in zip(curves.values(), (mean + turned, mean - turned), strict=True):
            curve.append((1e6 * row["time"], 1e-6 * stress))
    for (label, curve), reach in zip(curves.items(), (10e-3, 5e-3), strict=True):
        theory = 1e-6 * 2700 * (1e4 * reach) ** 2 / 2
        yield near(f"mean stress at the center, {label}, MPa", fmean(stress for _, stress in curve), theory, 0.02)
    save_chart("spinning_block", "time, µs", "stress at the center, MPa", curves)
