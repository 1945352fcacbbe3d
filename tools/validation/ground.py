"""The sections of docs/validation.md on sites in the ground: absorbing edges, initial stress and pressure in cracks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .figures import Figure, above, below, near, shown
from .pictures import save_chart, save_picture
from .runs import Run, Runner
from .sections import section


def percent_left(run: Run) -> float:
    return 100 * (run.end["strain"] + run.end["kinetic"]) / (run.end["initial"] + run.end["external"])


@section
def absorbing_edges(run: Runner) -> Iterator[Figure]:
    yield below("a pressure pulse, head-on: energy that returns, %", percent_left(run("absorbed_pulse")), 1)
    sideways = ["boundary.0.displacement_y=", "boundary.0.displacement_x=0", "boundary.1.traction=[0, 1e-4]"]
    yield below("a shear pulse, head-on, %", percent_left(run("absorbed_pulse", "shear", *sideways)), 1)
    yield below("a burst at a point, %", percent_left(run("point_source")), 5)
    twist = [f"'1e-4 * ({arm}) * exp(-(x - 10)^2 - (y - 10)^2)'" for arm in ("10 - y", "x - 10")]
    twisted = run("point_source", "twist", f"initial.velocity=[{', '.join(twist)}]", "time.end=29")
    yield below("a twist at a point, %", percent_left(twisted), 5)
    ground = run("ground_at_rest")
    most = max(abs(row["kinetic"]) for row in ground.history) / ground.end["strain"]
    yield below("stressed ground: largest `kinetic` over `strain`", most, 1e-15)


@section
def pressed_crack(run: Runner) -> Iterator[Figure]:
    def opening(crack: Run) -> float:
        return crack.end["upper.uy"] - crack.end["lower.uy"]

    sneddon, sealed = 4e-3 * (1 - 0.25**2), "boundary.0.enters_cracks="
    held = ["cohesive=[]", "boundary.0.pressure=1e-3"]
    static = run("pressed_crack", "static", *held, sealed, "time=", "static={}", "boundary.0.amplitude=")
    yield near("the opening at the center", opening(static), sneddon, 0.03)
    fed = run("pressed_crack", "fed", *held, "boundary.0.where=abs(x) < 0.2", "time.end=100")
    yield near("the same, fed through its middle fifth by `enters_cracks`", opening(fed), sneddon, 0.03)

    # The tip stops where 2 p sqrt(c / pi) asin(a / c) has fallen to the toughness.
    arrest = next(c for c in (1 + k / 1000 for k in range(3000)) if math.sqrt(c) * math.asin(1 / c) < math.pi / 4)
    dry, wet = run("pressed_crack", "dry", sealed), run("pressed_crack")
    yield near("without `enters_cracks`: the final half-length", 1 + dry.end["crack_length"] / 2, arrest, 0.1)
    yield above("with it: the final half-length, of the 4 that may crack", 1 + wet.end["crack_length"] / 2, 3.8)
    curves = {
        label: [(row["time"], 1 + row["crack_length"] / 2) for row in crack.history]
        for label, crack in (("with enters_cracks", wet), ("without it", dry))
    }
    save_chart("pressed_crack", "time", "half-length of the crack", curves)


@section
def blast(run: Runner) -> Iterator[Figure]:
    def reach(shot: Run, axis: str) -> float:
        return (shot.end[f"crack_{axis}max"] - shot.end[f"crack_{axis}min"]) / 2

    def lengths(shots: list[Run]) -> list[float]:
        return [shot.end["crack_length"] for shot in shots]

    def percent(before: float, after: float) -> float:
        return 100 * (after / before - 1)

    wider = f"mesh.geometry={Path(__file__).parent / 'cases' / 'blast_doubled.geo'}"
    shots = [run("blast", str(seed), f"seed={seed}") for seed in (1, 2, 3)]
    doubled = [run("blast", f"doubled-{seed}", f"seed={seed}", wider) for seed in (1, 2, 3)]
    save_picture(shots[0], "blast")
    before = shots[0].history[0]
    yield near("before the shot: hoop compression above the hole, MPa", -before["crown.sxx"] / 1e6, 3 * 15 - 6, 0.03)
    yield below("beside it: distance from Kirsch's 3 MPa, MPa", abs(before["side.syy"] / 1e6 + 3), 0.03 * 39)
    for axis in "xy":
        yield Figure(f"reach of the cracks along {axis}, m", ", ".join(f"{reach(shot, axis):.2f}" for shot in shots))
    yield above("the least ratio of the two", min(reach(shot, "x") / reach(shot, "y") for shot in shots), 1.2)
    yield Figure("crack length, m", ", ".join(map(shown, lengths(shots))))
    yield Figure("the same in a model twice as wide", ", ".join(map(shown, lengths(doubled))))
    yield below("its change in the mean, %", abs(percent(sum(lengths(shots)), sum(lengths(doubled)))), 5)
    for name, column in (("its", "crack_length"), ("`fracture`:", "fracture")):
        change = max(abs(percent(a.end[column], b.end[column])) for a, b in zip(shots, doubled, strict=True))
        yield replace(below(f"{name} largest change for one seed, %", change, 5), known_miss=column == "crack_length")
    echo = run("blast", "echo", "boundary.1.absorbing=", "boundary.1.traction=['-15e6 * nx', '-6e6 * ny']")
    changes = (shown(percent(shots[0].end[column], echo.end[column])) for column in ("crack_length", "fracture"))
    yield Figure("with an edge that reflects: change of crack length; of `fracture`, %", "; ".join(changes))
