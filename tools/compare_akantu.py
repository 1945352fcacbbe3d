#!/usr/bin/env python3
"""Runs cleave and Akantu on the same meshes, one core each, and prints speed, memory and results side by side.

It needs Akantu, which nothing else here does:

    python3 -m venv /tmp/akantu && /tmp/akantu/bin/pip install akantu
    /tmp/akantu/bin/python tools/compare_akantu.py --program build/cleave
"""

import argparse
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from validation import ROOT
from validation.runs import Run, read_vtu

# Akantu's default is 0, which lets crack faces pass through each other. cleave has no penalty.
PENALTY = 1e14
SOLID_PENALTY = 1e15
# Akantu allocates in every step, and runs a fifth faster if the C library keeps freed memory.
KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**30), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
CUBE_AS_IN_AKANTU = ("cohesive.scatter=0", "time.step=6e-10")


@dataclass
class Comparison:
    case: str
    akantu_checks_every: int
    center_line_only: bool = False
    gripped: bool = True  # held in y along its top and bottom
    overrides: tuple[str, ...] = ()
    is_solid: bool = False  # of four-node tetrahedra
    is_long: bool = False  # so it runs only when it is named


COMPARISONS = {
    "notched_bar": Comparison("notched_bar", 10, overrides=("cohesive.scatter=0",)),
    "straight_crack": Comparison("straight_crack", 1, center_line_only=True),
    "expanding_plate": Comparison(
        "expanding_plate",
        1,
        gripped=False,
        overrides=("cohesive.scatter=0", "mesh.jitter=0.2", "time.step=6e-10"),
    ),
    "expanding_cube": Comparison("expanding_cube", 1, gripped=False, overrides=CUBE_AS_IN_AKANTU, is_solid=True),
    # The `plain` run of `cleave bench fragmentation --element T4 --scale 5`.
    "large_cube": Comparison(
        "expanding_cube",
        1,
        gripped=False,
        overrides=(*CUBE_AS_IN_AKANTU, "mesh.cells=[55,55,55]", "mesh.size=[55e-4,55e-4,55e-4]", "output.history=10"),
        is_solid=True,
        is_long=True,
    ),
}


@dataclass
class Outcome:
    """Energies of a plane body are per unit of thickness."""

    version: str
    elements: int
    steps: int
    checks_every: int
    stepping_seconds: float
    inserted: int
    broken: int
    tip: float
    strain: float
    kinetic: float
    fracture: float
    other: float
    cpu_seconds: float = 0  # of the whole process, user and system
    peak_bytes: int = 0


def measured(command: list[str | Path], environment: dict[str, str]) -> tuple[float, int]:
    """Runs a program, and returns its CPU time and peak memory."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}:\n{log.read()}")
    return usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss


def case_value(folder: Path, key: str) -> float:
    """From the resolved case that a run leaves in its folder."""
    found = re.search(rf"^\s*{key} = (\S+)", (folder / "case.toml").read_text(encoding="utf-8"), re.MULTILINE)
    if found is None:
        sys.exit(f"{folder / 'case.toml'} has no {key}")
    return float(found[1])


def run_cleave(program: Path, comparison: Comparison, folder: Path, *overrides: str) -> Outcome:
    command: list[str | Path] = [program, "run", ROOT / "cases" / f"{comparison.case}.toml", "--output", folder]
    command += ["--device", "cpu", "--threads", "1", "--quiet"]
    for override in (*comparison.overrides, *overrides):
        command += ["--set", override]
    cpu_seconds, peak_bytes = measured(command, {})
    run = Run(folder)
    thickness = 1 if comparison.is_solid else case_value(folder, "thickness")
    return Outcome(
        version=run.summary["version"],
        elements=run.summary["elements"],
        steps=run.summary["steps"],
        checks_every=int(case_value(folder, "check_every")),
        stepping_seconds=run.summary["seconds"]["stepping"],
        inserted=int(run.end["cohesive_inserted"]),
        broken=int(run.end["cohesive_broken"]),
        tip=run.end["crack_xmax"],
        strain=run.end["strain"] / thickness,
        kinetic=run.end["kinetic"] / thickness,
        fracture=run.end["fracture"] / thickness,
        other=sum(run.end[term] for term in ("cohesive", "contact", "friction", "numerical")) / thickness,
        cpu_seconds=cpu_seconds,
        peak_bytes=peak_bytes,
    )


def akantu_model(comparison: Comparison, start: Path, penalty: float) -> tuple[Any, Any]:
    """The mesh and the model, from cleave's first frame: it has the notch, the jitter and the initial fields."""
    import akantu
    import numpy

    materials = start / "akantu.dat"
    materials.write_text(
        f"material elastic [\n name = bulk\n rho = {case_value(start, 'density')}\n E = {case_value(start, 'young')}\n"
        f" nu = {case_value(start, 'poisson')}\n]\n"
        f"material cohesive_linear [\n name = cracks\n sigma_c = {case_value(start, 'strength')}\n"
        f" G_c = {case_value(start, 'fracture_energy')}\n beta = 1\n penalty = {penalty}\n]\n",
        encoding="utf-8",
    )
    akantu.parseInput(str(materials))
    frame = read_vtu(start / "frames" / "bulk_00000.vtu")
    dimension, nodes, kind = (3, 4, akantu._tetrahedron_4) if comparison.is_solid else (2, 6, akantu._triangle_6)
    points, displacement, velocity = (
        numpy.reshape(frame[name], (-1, 3))[:, :dimension] for name in ("Points", "displacement", "velocity")
    )
    elements = numpy.reshape(frame["connectivity"], (-1, nodes))
    del frame

    mesh = akantu.Mesh(dimension)
    mesh.addConnectivityType(kind)
    accessor = akantu.MeshAccessor(mesh)
    accessor.resizeNodes(len(points))
    accessor.resizeConnectivity(len(elements), kind)
    mesh.getNodes()[:] = points
    mesh.getConnectivity(kind)[:] = elements
    accessor.makeReady()

    bottom, top = points[:, 1].min(), points[:, 1].max()
    model = akantu.SolidMechanicsModelCohesive(mesh)
    if comparison.center_line_only:
        middle, band = (bottom + top) / 2, 1e-6 * (top - bottom)
        model.getElementInserter().setLimit(akantu._y, middle - band, middle + band)
    model.initFull(_analysis_method=akantu._explicit_lumped_mass, _is_extrinsic=True)
    model.setTimeStep(case_value(start, "step"))
    model.getDisplacement()[:] = displacement
    model.getVelocity()[:] = velocity
    if comparison.gripped:
        model.getBlockedDOFs()[:, 1] = (points[:, 1] == bottom) | (points[:, 1] == top)
    model.assembleInternalForces()
    return mesh, model


def step_akantu(comparison: Comparison, start: Path, steps: int, penalty: float) -> Outcome:
    import akantu

    mesh, model = akantu_model(comparison, start, penalty)
    began = time.perf_counter()
    for step in range(steps):
        if step % comparison.akantu_checks_every == 0:
            model.checkCohesiveStress()
        model.solveStep()
    seconds = time.perf_counter() - began

    # In the plane, a cohesive element's third node is the middle of its facet.
    kind = akantu._cohesive_3d_6 if comparison.is_solid else akantu._cohesive_2d_6
    cracks = mesh.getConnectivity(kind)
    damage = model.getMaterial("cracks").getInternalReal("damage")(kind).reshape(len(cracks), -1)
    broken = cracks[(damage >= 1).all(axis=1)]
    return Outcome(
        version=akantu.__version__,
        elements=len(mesh.getConnectivity(akantu._tetrahedron_4 if comparison.is_solid else akantu._triangle_6)),
        steps=steps,
        checks_every=comparison.akantu_checks_every,
        stepping_seconds=seconds,
        inserted=len(damage),
        broken=len(broken),
        tip=float(max(mesh.getNodes()[broken[:, 2], 0], default=float("nan"))),
        strain=model.getEnergy("potential"),
        kinetic=model.getEnergy("kinetic"),
        fracture=model.getEnergy("dissipated"),
        other=model.getEnergy("reversible") + model.getEnergy("cohesive contact"),
    )


def run_akantu(name: str, start: Path, steps: int, penalty: float) -> Outcome:
    """In a process of its own, since Akantu's input parser is global and its memory is to be measured."""
    command: list[str | Path] = [sys.executable, __file__, name, "--steps", str(steps), "--akantu-from", start]
    command += ["--penalty", str(penalty)]
    cpu_seconds, peak_bytes = measured(command, KEEP_FREED_MEMORY | {"OMP_NUM_THREADS": "1"})
    fields = json.loads((start / "akantu.json").read_text(encoding="utf-8"))
    return Outcome(**fields | {"cpu_seconds": cpu_seconds, "peak_bytes": peak_bytes})


def figures(outcome: Outcome) -> dict[str, float]:
    work = outcome.elements * outcome.steps / 1e6
    return {
        "steps between checks": outcome.checks_every,
        "stepping, wall s": outcome.stepping_seconds,
        "  M element-steps/s": work / outcome.stepping_seconds,
        "whole process, CPU s": outcome.cpu_seconds,
        "  M element-steps/CPU s": work / outcome.cpu_seconds,
        "peak memory, MB": outcome.peak_bytes / 1e6,
        "cohesive elements": outcome.inserted,
        "broken": outcome.broken,
        "crack tip, mm": 1e3 * outcome.tip,
        "strain energy, J or J/m": outcome.strain,
        "kinetic": outcome.kinetic,
        "fracture": outcome.fracture,
        "other crack terms": outcome.other,
        "total": outcome.strain + outcome.kinetic + outcome.fracture + outcome.other,
    }


def print_table(name: str, ours: Outcome, theirs: Outcome) -> None:
    element = "T4" if COMPARISONS[name].is_solid else "T6"
    print(f"{name}: {ours.elements:,} {element} elements, {ours.steps:,} steps, one thread")
    print(f"{'':26}{'cleave ' + ours.version:>20}{'Akantu ' + theirs.version:>20}{'ratio':>10}")
    for (label, one), other in zip(figures(ours).items(), figures(theirs).values(), strict=True):
        print(f"{label:26}{one:20.5g}{other:20.5g}" + (f"{one / other:10.4g}" if other != 0 else ""))
    print(flush=True)


def compare(name: str, program: Path, steps: int | None, penalty: float | None) -> None:
    comparison = COMPARISONS[name]
    if penalty is None:
        penalty = SOLID_PENALTY if comparison.is_solid else PENALTY
    with tempfile.TemporaryDirectory() as scratch:
        start = Path(scratch) / "start"
        run_cleave(program, comparison, start, "output.frames=1", "time.end=2e-8")
        end = [] if steps is None else [f"time.end={steps * case_value(start, 'step')}"]
        ours = run_cleave(program, comparison, Path(scratch) / "run", "output.frames=0", *end)
        print_table(name, ours, run_akantu(name, start, ours.steps, penalty))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "cases", nargs="*", metavar="CASE", help=f"any of {', '.join(COMPARISONS)} (default: all but the last)"
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "cleave", help="default: build/cleave")
    parser.add_argument("--steps", type=int, help="stop after this many (default: each case's end)")
    parser.add_argument(
        "--penalty", type=float, help=f"Akantu's, in Pa/m (default: {PENALTY:g}, or {SOLID_PENALTY:g} in a solid)"
    )
    parser.add_argument("--akantu-from", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    for name in options.cases:
        if name not in COMPARISONS:
            parser.error(f"there is no comparison {name}. Choose from {', '.join(COMPARISONS)}")
    if options.steps is not None and options.steps < 1:
        parser.error("--steps must be at least 1")
    if options.penalty is not None and not 0 <= options.penalty < float("inf"):
        parser.error("--penalty must be a finite number, and not negative")
    if importlib.util.find_spec("akantu") is None:
        parser.error("this Python has no Akantu. See --help for how to install it")
    if options.akantu_from:
        outcome = step_akantu(COMPARISONS[options.cases[0]], options.akantu_from, options.steps, options.penalty)
        (options.akantu_from / "akantu.json").write_text(json.dumps(asdict(outcome)), encoding="utf-8")
        return
    if not options.program.is_file():
        parser.error(f"there is no {options.program}. Build it with tools/build.sh, or name it with --program")
    for name in options.cases or [name for name, comparison in COMPARISONS.items() if not comparison.is_long]:
        compare(name, options.program.resolve(), options.steps, options.penalty)


if __name__ == "__main__":
    main()
