"""What the two cohesive steps lose."""

from collections.abc import Iterator

from .figures import Figure, shown
from .runs import Run, Runner
from .sections import on_page, section

COARSE_BAR = ("mesh.cells=[96,24]", "time.step=auto")
COARSE_PLATE = ("mesh.cells=[16,16]", "time.step=auto")
FINITE = "model.kinematics=finite"


def lost_percent(run: Run) -> float:
    return 100 * (run.end["numerical"] + run.end["contact"]) / (run.end["initial"] + run.end["external"])


@section
@on_page("conserving_step")
def conserving_step(run: Runner) -> Iterator[Figure]:
    rows = (
        ("`notched_bar`", "notched_bar", (), 0.1),
        ("the bar at 96 x 24 cells", "notched_bar", COARSE_BAR, 0.5),
        ("the same, finite, `crack_faces`", "notched_bar", (*COARSE_BAR, FINITE, "model.contact=crack_faces"), 0.5),
        ("the same with general contact", "notched_bar", (*COARSE_BAR, FINITE), 0.5),
        ("`expanding_plate` at 16 x 16 cells", "expanding_plate", COARSE_PLATE, 0.5),
        ("the same with PPR", "expanding_plate", (*COARSE_PLATE, "cohesive.law=ppr"), 0.5),
        ("the same, finite, with general contact", "expanding_plate", (*COARSE_PLATE, FINITE), 0.5),
        ("`crushed_block`, which has friction", "crushed_block", (), 0.5),
        ("the same, finite, with general contact", "crushed_block", (FINITE,), 0.5),
        ("`disc_impact`", "disc_impact", (), 0.5),
        ("`particle_bed`", "particle_bed", (), 0.5),
    )
    for index, (label, case, overrides, limit) in enumerate(rows):
        damped, conserving = (
            lost_percent(run(case, f"{step}_{index}", f"model.cohesive_step={step}", *overrides))
            for step in ("damped", "conserving")
        )
        ours = f"{shown(round(damped, 1))} → {conserving:.2g}"
        is_known_miss = case in ("disc_impact", "particle_bed") or (case == "crushed_block" and FINITE in overrides)
        yield Figure(label, ours, f"under {limit:g}", "", conserving < limit, is_known_miss)
