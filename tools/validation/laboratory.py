"""The sections of docs/laboratory.md: two published experiments."""

import math
from collections.abc import Iterator
from itertools import pairwise

from .figures import Figure, band, below, shown
from .pictures import save_chart, save_picture
from .runs import Point, Run, Runner, read_csv
from .sections import on_page, section

# Mouth opening in mm: the lowest and the highest load in N. Grégoire, Rojas-Solano and Pijaudier-Cabot (2013).
BEAM_BAND = {
    0.01: (680, 747),
    0.02: (891, 1104),
    0.03: (789, 1019),
    0.05: (637, 897),
    0.075: (454, 709),
    0.1: (381, 644),
    0.15: (257, 528),
    0.2: (169, 412),
}
# In mm. Ayatollahi, Aliha and Hassani (2006).
HALF_DISC_PATH = [(6.25, 14.9), (4.59, 17.3), (3.44, 19.4), (1.91, 22.4), (1.02, 26.1), (0.51, 29.8), (0, 36.6)]


def load_curve(beam: Run) -> list[Point]:
    return [(1e3 * row["mouth.opening"], -row["ram.fy"]) for row in beam.history]


def load_at(curve: list[Point], opening: float) -> float:
    (x0, y0), (x1, y1) = next((start, end) for start, end in pairwise(curve) if end[0] >= opening)
    return y0 + (y1 - y0) * (opening - x0) / (x1 - x0)


@section
@on_page("laboratory")
def concrete_beam(run: Runner) -> Iterator[Figure]:
    beam = run("concrete_beam")
    curve = load_curve(beam)
    for opening, (low, high) in BEAM_BAND.items():
        yield band(f"load at {opening} mm, N", load_at(curve, opening), low, high, 0.05)
    yield Figure("peak load, N", shown(max(load for _, load in curve)))
    linear = load_curve(run("concrete_beam", "linear", "cohesive.law=linear", "cohesive.knee="))
    yield Figure("the same with the linear law, N", shown(max(load for _, load in linear)))
    curves = {"bilinear, fitted": curve, "linear, same energy": linear}
    curves = {name: [(x, max(y, 0)) for x, y in points if 0 <= x <= 0.2] for name, points in curves.items()}
    lowest, highest = ([(opening, loads[k]) for opening, loads in BEAM_BAND.items()] for k in (0, 1))
    curves["measured band"] = [*lowest, *reversed(highest), lowest[0]]
    save_chart("concrete_beam_load", "mouth opening, mm", "load, N", curves)
    save_picture(beam, "concrete_beam")


def distance_from_path(disc: Run) -> float:
    """The farthest that a measured point lies from the middle of a broken facet, in mm."""
    middles = [(1e3 * row["x"], 1e3 * row["y"]) for row in read_csv(disc.folder / "cracks.csv")]
    return max(min(math.dist(point, middle) for middle in middles) for point in HALF_DISC_PATH)


def peak_load(disc: Run) -> str:
    return shown(max(-row["ram.fy"] for row in disc.history))


@section
@on_page("laboratory")
def half_disc(run: Runner) -> Iterator[Figure]:
    discs = [run("half_disc", f"size{size}", f"mesh.element_size={size}e-3") for size in (7, 5, 3.5)]
    for disc in discs:
        yield below(f"{disc.summary['elements']:,} elements: distance, mm", distance_from_path(disc), 3)
    yield Figure("their peak loads, N", "; ".join(map(peak_load, discs)))
    strong = run("half_disc", "strong", "cohesive.strength=50e6", "time.end=3e-3")
    yield below("the second mesh at 50 MPa: distance, mm", distance_from_path(strong), 3)
    yield Figure("its peak load, N", peak_load(strong))
    save_picture(discs[-1], "half_disc")
