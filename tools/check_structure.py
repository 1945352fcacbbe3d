"""Checks that no include points upward, and that no two types share a name. tools/lint.sh calls it.

C++ does not report two types of one name in different files. The linker picks one's functions for both, and the program
fails in some builds only.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# A file may include those of its own line and of the lines above. It belongs to the longest prefix that it has.
LAYERS = (
    ("topology/core/",),
    ("topology/exec/",),
    ("topology/",),
    ("topology/layout/",),
    ("topology/cutting/",),
    ("topology/solid/",),
    ("kernels/math/",),
    ("kernels/materials/",),
    ("kernels/elements/",),
    ("kernels/algebra/",),
    ("kernels/dynamics/",),
    ("kernels/halo/",),
    ("kernels/dynamics/step/",),
    ("kernels/contact/",),
    ("kernels/dynamics/schedules/",),
    ("kernels/dynamics/one_step",),
    ("kernels/dynamics/engine/",),
    ("kernels/solids/",),
    ("kernels/solids/step/",),
    ("kernels/solids/contact/",),
    ("kernels/solids/schedules/",),
    ("kernels/solids/one_step",),
    ("kernels/solids/engine/",),
    ("kernels/solids/backends/",),
    ("kernels/dynamics/backends/",),
    ("kernels/heat/", "kernels/statics/", "kernels/structures/"),
    ("meshes/", "outputs/"),
    ("src/input/",),
    ("src/model/",),
    ("src/model/selection/",),
    ("src/model/heat/", "src/model/structures/"),
    ("src/model/solid/",),
    ("src/model/plane/",),
    ("src/model/mechanics/",),
    ("src/solvers/heat/", "src/solvers/statics/", "src/solvers/structures/"),
    ("src/results/",),
    ("src/run/stages/",),
    ("src/run/",),
    ("src/run/analyses/",),
    ("src/run/sweep/",),
    ("src/ranks/",),
    ("src/ranks/libraries/",),
    ("src/bench/",),
    ("src/cli/", "src/library/"),
    ("src/python/",),
    ("tests/", "examples/"),
)
# These stand beside the mechanics, and know nothing of it.
WITHOUT_KERNELS = ("meshes/", "outputs/", "src/input/")


def layer_of(path: str) -> tuple[int, str] | None:
    matches = [(height, prefix) for height, line in enumerate(LAYERS) for prefix in line if path.startswith(prefix)]
    return max(matches, key=lambda match: len(match[1]), default=None)


def upward_includes(files: list[str]) -> Iterator[str]:
    for file in files:
        own = layer_of(file)
        if own is None:
            yield f"{file}: its folder has no place in the LAYERS of tools/check_structure.py"
            continue
        for header in re.findall(r'^#include "(.*)"', Path(file).read_text(), re.MULTILINE):
            other = layer_of(header)
            if other is None or other == own:
                continue
            if other[0] >= own[0] or (file.startswith(WITHOUT_KERNELS) and header.startswith("kernels/")):
                yield f"{file}: it includes {header}, but {own[1]} may not depend on {other[1]}"


def clashing_types(files: list[str]) -> Iterator[str]:
    command = [
        *("ctags", "--output-format=json", "--language-force=C++", "--kinds-C++=csug"),
        *("--fields-C++=+{specialization}", "-D", "alignas(x)=", "-f", "-", *files),
    ]
    definitions: dict[str, set[str]] = defaultdict(set)
    for line in subprocess.check_output(command, text=True).splitlines():
        tag = json.loads(line)
        name = f"{tag.get('scope', '')}::{tag['name']}"
        is_local = "__anon" in name or tag.get("scopeKind") == "function"
        if tag["_type"] == "tag" and not is_local and "specialization" not in tag:
            definitions[name].add(tag["path"])
    for name, places in definitions.items():
        if len(places) > 1:
            yield f"{name} is defined in {' and '.join(sorted(places))}. Rename one, or give it a namespace"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="relative to the project's root, which must be the working folder")
    files = parser.parse_args().files
    faults = [*upward_includes(files), *clashing_types(files)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
