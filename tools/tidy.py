"""Runs clang-tidy on C++ and CUDA files, many to a translation unit. tools/lint.sh calls it.

Parsing the libraries' headers takes longer than checking our code, so files that compile with the same flags are
included into one unit. Within a CMake target, then, no two files may give the same name to things that are local to
them (static, or in an unnamed namespace).
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES_PER_UNIT = 24
CUDA_SUFFIXES = (".cu", ".cuh")

Flags = tuple[str, ...]


@dataclass
class Unit:
    flags: Flags
    files: list[Path]


def parsing_flags(command: str) -> Flags:
    """The flags that decide what the source means. Warnings and code generation are the compiler's business."""
    kept: list[str] = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            kept += [word, next(words)]
        elif word.startswith(("-I", "-D", "-std=", "-march=", "-fopenmp")):
            kept.append(word)
    return tuple(kept)


def compiled_sources(build: Path) -> dict[Path, Flags]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.suffix in CUDA_SUFFIXES:
            continue
        is_unity = file.parent.name == "Unity" and file.exists()
        for source in re.findall(r'#include "(.*)"', file.read_text()) if is_unity else [file]:
            sources[Path(source).resolve()] = parsing_flags(entry["command"])
    return sources


def nearest_flags(file: Path, sources: dict[Path, Flags]) -> Flags:
    """A header, or a file that this build leaves out, takes the flags of the source closest to it in the tree."""
    return sources[max(sources, key=lambda source: len(Path(os.path.commonpath([source, file])).parts))]


def cuda_flags(nvcc: Path) -> Flags:
    toolkit = nvcc.resolve().parent.parent
    return (
        *("-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_90", "-nocudalib", f"--cuda-path={toolkit}"),
        *("-isystem", str(toolkit / "include" / "cccl"), "-Wno-unknown-cuda-version"),
    )


def group_into_units(files: list[Path], sources: dict[Path, Flags]) -> list[Unit]:
    nvcc = shutil.which("nvcc")
    groups: dict[Flags, list[Path]] = defaultdict(list)
    units = []
    for file in files:
        flags = sources.get(file) or nearest_flags(file, sources)
        if file.suffix in CUDA_SUFFIXES:
            if nvcc is None:
                print(f"{file.relative_to(ROOT)}: not checked, since there is no CUDA Toolkit", file=sys.stderr)
                continue
            flags = (*(flag for flag in flags if not flag.startswith("-fopenmp")), *cuda_flags(Path(nvcc)))
        # A source that the build leaves out may stand in for one that it has.
        is_left_out = file.suffix == ".cpp" and file not in sources
        if is_left_out or re.search(r"^int main\(", file.read_text(), re.MULTILINE):
            units.append(Unit(flags, [file]))
        else:
            groups[flags].append(file)
    for flags, members in groups.items():
        count = 1 + sum(file.suffix == ".cpp" for file in members) // SOURCES_PER_UNIT
        units += [Unit(flags, members[k::count]) for k in range(count)]
    # The largest first, so that no core waits long for the last one.
    return sorted(units, key=lambda unit: -sum(file.stat().st_size for file in unit.files))


def check(unit: Unit, program: str, reported: list[Path]) -> bool:
    # clang takes <omp.h> from GCC: its own comes in a package that would remove any other version's.
    gcc_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}"  // NOLINT\n' for file in unit.files)
        joined.flush()
        command = [
            *(program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}"),
            "--header-filter=" + "|".join(re.escape(str(file)) + "$" for file in reported),
            *(joined.name, "--", *unit.flags, "-idirafter", gcc_headers),
            "-Wno-deprecated-declarations",  # libstdc++ 12 calls functions that it has deprecated
        ]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="the clang-tidy to run")
    parser.add_argument("--build", type=Path, required=True, help="a folder with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    files = [file.resolve() for file in arguments.files]
    units = group_into_units(files, compiled_sources(arguments.build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda unit: check(unit, arguments.program, files), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
