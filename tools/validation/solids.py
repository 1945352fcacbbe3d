"""The sections of docs/solids.md."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace

from .figures import Figure, below, near, shown
from .pictures import save_picture
from .runs import Run, Runner, read_csv
from .sections import on_page, section

ELEMENTS = {"T4": "mesh.order=1", "T10": "mesh.order=2"}


def broken_facets(run: Run) -> list[dict[str, float]]:
    return read_csv(run.folder / "cracks.csv")


@section
@on_page("solids")
def solid_bars(run: Runner) -> Iterator[Figure]:
    young, density, strength, toughness = 275e9, 2750, 300e6, 100
    unit_size = young * toughness / strength**2
    unit_rate = math.sqrt(young / density) * strength**3 / (young**2 * toughness)
    for name, order in ELEMENTS.items():
        cells = 500 if name == "T4" else 250
        for rate, length, step, end in (
            ("1e4", 10e-3, 3e-10, 6e-7),
            ("1e5", 5e-3, 1.5e-10, 3e-7),
            ("1e6", 1e-3, 3e-11, 6e-8),
        ):
            velocity = f'"{rate} * (x - {length / 2})"'
            mesh = [order, f"mesh.cells=[{cells}, 1, 1]", f"mesh.size=[{length}, {length / cells}, {length / cells}]"]
            motion = [f"initial.velocity=[{velocity}, 0, 0]", f"boundary.velocity_x={velocity}"]
            bar = run("solid_bar", f"{name}-{rate}", *mesh, *motion, f"time.step={step}", f"time.end={end}")
            by_law = length * (1 + 4.5 * (float(rate) / unit_rate) ** (2 / 3)) / (4.5 * unit_size)
            yield near(f"{name}: fragments at {rate} /s", bar.end["fragments"], by_law, 0.2)
        yield from spall(run, name, 200)
    yield from spall(run, "T4", 400)


def spall(run: Runner, element: str, cells: int) -> Iterator[Figure]:
    mesh = [ELEMENTS[element], f"mesh.cells=[{cells}, 1, 1]", f"mesh.size=[4e-3, {4e-3 / cells}, {4e-3 / cells}]"]
    cracks = broken_facets(run("solid_spall", f"{element}-{cells}", *mesh))
    yield near(f"{element}, spall in {cells} cells: broken facets, of a section's two", len(cracks), 2)
    yield near("their place, mm", round(1e3 * cracks[0]["x"], 9), 2)
    time = near("they crack at, µs", 1e6 * cracks[0]["inserted_at"], 2e3 / math.sqrt(260e9 / 3690), 0.03)
    yield replace(time, known_miss=(element, cells) == ("T4", 200))


@section
@on_page("solids")
def solid_cracks(run: Runner) -> Iterator[Figure]:
    slab, strip = run("slab", "", "output.history=16"), run("straight_crack", "plane", "output.history=16")
    yield near("the slab's tip, mm", 1e3 * slab.end["crack_xmax"], 1e3 * strip.end["crack_xmax"], 0.03)
    for term in ("fracture", "strain", "kinetic"):
        yield near(f"its `{term}`, J/m", slab.end[term] / (8e-3 / 96), strip.end[term], 0.03)
    yield near(
        "the penny's opening, over p a / E", 1e3 * run("penny").end["center.opening"], 8 * (1 - 0.25**2) / math.pi, 0.05
    )


@section
@on_page("solids")
def taylor_bar(run: Runner) -> Iterator[Figure]:
    for speed, length, foot in ((130, 19.65, 9.53), (190, 16.21, 13.68)):
        bar = run("taylor_bar", str(speed), f"initial.velocity=[0, 0, {-speed}]")
        yield near(f"{speed} m/s: length, mm", 25.4 + 1e3 * bar.end["length.opening"], length, 0.08)
        yield near(f"{speed} m/s: foot, mm", 7.62 + 1e3 * bar.end["foot.opening"], foot, 0.15)
    save_picture(bar, "taylor_bar", source="deformed")


@section
@on_page("solids")
def twisted_chalk(run: Runner) -> Iterator[Figure]:
    chalk = run("twisted_chalk")
    save_picture(chalk, "twisted_chalk")
    outermost = [crack for crack in broken_facets(chalk) if math.hypot(crack["x"], crack["y"]) > 4e-3]
    near_start = [crack for crack in outermost if crack["x"] > 0]
    yield near("the helix's angle to the section, in the half where it starts", helix_angle(near_start), 45, 0.2)
    yield Figure("all the way around", shown(helix_angle(outermost)))
    yield Figure("the two largest fragments, % of the mass", largest_shares(chalk))


def helix_angle(cracks: list[dict[str, float]]) -> float:
    """From the mean of their normals on the unrolled surface. Angles are doubled, since a normal has no sign."""
    mean = 0j
    for crack in cracks:
        around = (crack["x"] * crack["ny"] - crack["y"] * crack["nx"]) / math.hypot(crack["x"], crack["y"])
        mean += crack["area"] * complex(crack["nz"], around) ** 2
    return abs(math.degrees(cmath.phase(mean))) / 2


def largest_shares(run: Run) -> str:
    masses = [fragment["mass"] for fragment in read_csv(run.folder / "fragments.csv")]
    return ", ".join(shown(round(100 * mass / sum(masses))) for mass in masses[:2])


@section
@on_page("solids")
def shattered_solids(run: Runner) -> Iterator[Figure]:
    cube = run("expanding_cube")
    save_picture(cube, "expanding_cube", source="deformed")
    yield Figure("`expanding_cube`: fragments", shown(cube.end["fragments"]))
    sphere = run("sphere_impact")
    save_picture(sphere, "sphere_impact", source="deformed")
    yield Figure("`sphere_impact`: fragments", shown(sphere.end["fragments"]))
    yield Figure("the two largest, % of the mass", largest_shares(sphere))
    yield Figure("`overlap.depth` at the end, % of an edge", shown(100 * sphere.summary["overlap"]["depth"]))
    yield below("`overlap.volume`, %", 100 * sphere.summary["overlap"]["volume"], 0.1)
