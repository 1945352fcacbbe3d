"""Finds the sections of docs/validation.md: each is a function marked @section, in any module of this folder."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from pathlib import Path

from .figures import Figure, below
from .runs import Run, Runner

Section = Callable[[Runner], Iterator[Figure]]
_SECTIONS: dict[str, Section] = {}
GPU_SECTIONS: set[str] = set()
PAGES: dict[str, str] = {}


def section(function: Section) -> Section:
    """Its figures fill the page's table of the same name."""
    if _SECTIONS.setdefault(function.__name__, function) is not function:
        raise ValueError(f"two sections are named {function.__name__}")
    return function


def needs_gpu(function: Section) -> Section:
    """Marks a section that would take hours on a CPU, where it runs only if it is asked for by name."""
    GPU_SECTIONS.add(function.__name__)
    return function


def on_page(page: str) -> Callable[[Section], Section]:
    """Marks a section whose table is on another page of docs/."""

    def mark(function: Section) -> Section:
        PAGES[function.__name__] = page
        return function

    return mark


def all_sections() -> dict[str, Section]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"{__package__}.{module.name}")
    return _SECTIONS


def ledger(runs: list[Run]) -> Iterator[Figure]:
    """The bounds that every dynamic run must keep."""
    runs = [run for run in runs if "\n[time]\n" in (run.folder / "case.toml").read_text(encoding="utf-8")]
    if not runs:
        return
    for small_strain, kinematics, limit in ((True, "small strain", 1e-6), (False, "finite", 2e-3)):
        errors = [abs(row["error"]) for run in runs if run.is_small_strain() == small_strain for row in run.history]
        if errors:
            yield below(f"largest ledger `error`, {kinematics}", max(errors), limit)
    created = 0.0
    for run in runs:
        external = 0.0
        for row in run.history:
            external = max(external, row["external"] + row["thermal"])
            if (put_in := row["initial"] + external) > 0:
                created = max(created, -(row["numerical"] + row["contact"] + row["friction"]) / put_in)
    yield below("largest share of energy created", created, 1e-3)
