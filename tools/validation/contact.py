"""The contact sections of docs/validation.md. Their small cases have a wave speed of 1."""

import math
from collections.abc import Iterator
from statistics import fmean

from .figures import Figure, above, below, near, shown
from .pictures import save_chart, save_picture
from .runs import Run, Runner, planar, read_csv
from .sections import needs_gpu, section

WATCHED = "output.frames=200"  # overlap is measured in the frames


def depth(name: str, run: Run) -> Figure:
    return below(f"{name}: deepest overlap, % of an edge", 100 * run.summary["overlap"]["depth"], 1)


@section
def colliding_bars(run: Runner) -> Iterator[Figure]:
    bars = run("colliding_bars")
    force = 0.002 / 2  # rho c v / 2
    pushing = [row["time"] for row in bars.history if row["blow.fx"] > force / 2]
    yield near("time in contact over 2L/c", (pushing[-1] - pushing[0] + bars.summary["time_step"]) / 20, 1, 0.01)
    target = max(read_csv(bars.folder / "fragments.csv"), key=lambda bar: bar["centroid_x"])
    yield above("speed passed on, %", 100 * target["velocity_x"] / 0.002, 99)
    yield below("energy lost, %", 100 * bars.end["contact"] / bars.end["initial"], 0.5)
    curves: dict[str, list[tuple[float, float]]] = {
        "cleave": [(row["time"], row["blow.fx"] / force) for row in bars.history],
        "theory": [(0, 0), (1.5, 0), (1.5, 1), (21.5, 1), (21.5, 0), (30, 0)],
    }
    save_chart("colliding_bars", "time", "force over the theory's", curves)


@section
def pressed_blocks(run: Runner) -> Iterator[Figure]:
    blocks = run("pressed_blocks")
    save_picture(blocks, "pressed_blocks", source="deformed")
    frame = blocks.frame("bulk")
    errors = [
        (x, abs(y), 100 * abs(stress / -1e-4 - 1))
        for (x, y), stress in zip(planar(frame["Points"]), frame["stress"][1::6], strict=True)
    ]
    yield below("like meshes: error of the stress, %", max(error for x, _, error in errors if x < 0), 0.01)
    yield below("unlike meshes: at the face, %", max(error for x, y, error in errors if x > 0 and y < 0.99), 5)
    yield below("unlike meshes: a cell away, %", max(error for x, y, error in errors if x > 0 and y > 0.99), 2)


@section
def block_on_slope(run: Runner) -> Iterator[Figure]:
    curves = {}
    for friction in (0.3, 0.4, 0.7):
        exact = 0.5 - friction * math.sqrt(3) / 2
        block = run("block_on_slope", str(friction), f"contact.friction={friction}", *["static={}"] * (exact < 0))
        first, middle, last = (block.history[row] for row in (100, 300, 500))
        speeds = [
            (b["block.ux"] - a["block.ux"]) / (b["time"] - a["time"]) for a, b in ((first, middle), (middle, last))
        ]
        ours = 2 * (speeds[1] - speeds[0]) / (last["time"] - first["time"]) / 2e-5
        name = f"μ = {friction}: acceleration over g"
        yield near(name, ours, exact, 0.01) if exact > 0 else below(name, abs(ours), 1e-4)
        curves[f"μ = {friction}"] = [(row["time"], row["block.ux"]) for row in block.history]
    save_chart("block_on_slope", "time", "distance down the slope", curves)


@section
def colliding_discs(run: Runner) -> Iterator[Figure]:
    peak = max(run("colliding_discs").history, key=lambda row: row["blow.fx"])
    discs = run("colliding_discs", "peak", f"time.end={peak['time']}")
    save_picture(discs, "colliding_discs", source="deformed")
    frame = discs.frame("bulk")
    rim = sorted(
        (y, -stress)
        for (x, y), stress in zip(planar(frame["Points"]), frame["stress"][0::6], strict=True)
        if abs(math.hypot(x + 1.001, y) - 1) < 1e-6 and x > -0.05
    )
    # An elliptic pressure is above half its peak over 87% of its width.
    pressed = [y for y, pressure in rim if pressure > max(p for _, p in rim) / 2]
    spacing = (pressed[-1] - pressed[0]) / (len(pressed) - 1)
    hertz = math.sqrt(4 * discs.end["blow.fx"] * (1 - 0.25**2) / math.pi)
    yield near("half-width at the peak force", (pressed[-1] - pressed[0] + spacing) / math.sqrt(3), hertz, 0.08)


@section
def loose_pieces(run: Runner) -> Iterator[Figure]:
    heap = run("loose_triangles", "", WATCHED)
    save_picture(heap, "loose_triangles", source="deformed")
    yield depth("shaken and pressed", heap)
    tips = run("sharp_tips", "", WATCHED)
    save_picture(tips, "sharp_tips", source="deformed")
    yield depth("sharp tips", tips)
    free = ["obstacle=", 'initial.velocity=["0.002 * (1 + y - 2 * x)", "0.002 * (1 - x - 2 * y)"]']
    cloud = run("loose_triangles", "free", *free, WATCHED)
    before, after = cloud.momenta(0), cloud.momenta()
    yield depth("imploding freely", cloud)
    yield below("its change of momentum", math.dist(before[:2], after[:2]) / math.hypot(*before[:2]), 1e-12)
    yield below("its change of angular momentum", abs(after[2] / before[2] - 1), 1e-3)
    yield Figure("its `contact`, % of `initial`", shown(100 * cloud.end["contact"] / cloud.end["initial"]))


@section
def sliding_crack(run: Runner) -> Iterator[Figure]:
    slide = run("sliding_crack", "", WATCHED)
    save_picture(slide, "sliding_crack", source="deformed")
    for first in range(100, 500, 100):
        drag = -fmean(row["bottom.fx"] for row in slide.history[first : first + 100])
        yield near(f"drag over the pressure, from {first / 200:g} facets of slip", drag / 0.002, 0.5, 0.02)
    yield depth("sliding", slide)


@section
def closed_flaw(run: Runner) -> Iterator[Figure]:
    def slip(friction: float) -> float:
        end = run("closed_flaw", str(friction), f"notch.friction={friction}").end
        return math.dist(*((end[f"{side}.ux"], end[f"{side}.uy"]) for side in ("above", "below")))

    theory = 4 * math.sqrt(8) * 0.05 * 0.5e-3 * (1 - 0.25**2)
    yield near("μ = 0.95: slip over the theory's", slip(0.95) / theory, 1, 0.2)
    yield below("μ = 1.05: slip over that", slip(1.05) / theory, 0.05)
    winged = run("closed_flaw")
    save_picture(winged, "closed_flaw")
    first = min(winged.broken(), key=lambda crack: crack.inserted_at)
    yield below(
        "μ = 0.3: first crack from a tip, cells", min(math.dist(first.middle, t) for t in ((6, 10), (10, 14))), 1
    )
    yield above(
        "μ = 0.3: the shorter wing, cells", min(10 - winged.end["crack_ymin"], winged.end["crack_ymax"] - 14), 1
    )


@section
def collisions(run: Runner) -> Iterator[Figure]:
    for name in ("disc_impact", "projectile", "uniaxial_compression", "particle_bed"):
        case = run(name, "", "output.frames=30")
        save_picture(case, name, source="deformed")
        yield Figure(
            f"`{name}`: elements; fragments", f"{shown(case.summary['elements'])}; {shown(case.end['fragments'])}"
        )
        yield below(f"`{name}`: `overlap.area`, %", 100 * case.summary["overlap"]["area"], 0.1)
        yield depth(f"`{name}`", case)


@section
@needs_gpu
def with_and_without_contact(run: Runner) -> Iterator[Figure]:
    for name in (
        "notched_bar",
        "notched_bar_unstructured",
        "straight_crack",
        "expanding_bar",
        "expanding_plate",
        "crushed_block",
        "spall",
        "kalthoff",
        "glass_branching",
        "brazilian",
        "exploding_ring",
        "polycrystal",
        "single_facet",
        "preloaded_bar",
        "quench",
    ):
        both = [
            run(name, contact, f"model.contact={contact}", "output.frames=10") for contact in ("crack_faces", "all")
        ]
        columns = [
            [shown(case.end["fracture"]) for case in both],
            [shown(case.end["fragments"]) for case in both],
            [f"{100 * case.summary['overlap']['depth']:.1f}" for case in both],
        ]
        yield Figure(f"`{name}`", "; ".join(" → ".join(column) for column in columns))
