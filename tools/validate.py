#!/usr/bin/env python3
"""Reruns the cases of docs/validation.md and docs/laboratory.md, and rewrites their tables and pictures.

Exits 1 if a figure misses its reference, unless the page explains that miss.
Needs only Python's standard library and a built cleave.
With no GPU, the convergence study is skipped unless it is asked for by name.
"""

import argparse
import sys
from pathlib import Path

from validation import ROOT
from validation.figures import table
from validation.pictures import IMAGES
from validation.runs import Runner
from validation.sections import GPU_SECTIONS, PAGES, all_sections, ledger

SECTIONS = all_sections()


def replace_table(name: str, text: str) -> None:
    page = ROOT / "docs" / f"{PAGES.get(name, 'validation')}.md"
    opening, closing = f"<!-- table: {name} -->", "<!-- end -->"
    before, found, rest = page.read_text(encoding="utf-8").partition(opening)
    if not found or closing not in rest:
        sys.exit(f"{page} has no {opening} ... {closing}")
    page.write_text(f"{before}{opening}\n\n{text}\n\n{rest[rest.index(closing) :]}", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"sections: {', '.join(SECTIONS)}")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="redo only these (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "cleave", help="default: build/cleave")
    parser.add_argument("--results", type=Path, default=ROOT / "results" / "validation", help="where the runs go")
    parser.add_argument("--threads", help="passed on to cleave")
    parser.add_argument("--reuse", action="store_true", help="take the runs that are already there, as they are")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if not options.program.is_file():
        parser.error(f"{options.program} is missing; run tools/build.sh, or give --program")
    options.program = options.program.resolve()

    IMAGES.mkdir(exist_ok=True)
    runner, missed = Runner(options), []
    for name in options.sections or SECTIONS:
        if name in GPU_SECTIONS and not options.sections and not runner.has_gpu():
            print(f"skipping {name}, which needs a GPU; name it to run it on the CPU all the same", file=sys.stderr)
            continue
        runner.used.clear()
        figures = list(SECTIONS[name](runner))
        figures += ledger(runner.used)
        replace_table(name, table(figures))
        print(f"{name}\n{table(figures)}\n", flush=True)
        missed += [f"{name}: {figure.name}" for figure in figures if figure.met is False and not figure.known_miss]
    for miss in missed:
        print(f"not met: {miss}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
