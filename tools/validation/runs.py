"""Runs cases, and reads what they wrote."""

import argparse
import csv
import json
import math
import re
import struct
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import ROOT

Point = tuple[float, float]


def read_vtu(path: Path) -> dict[str, tuple[float, ...]]:
    """The arrays of a frame, by name. cleave appends them raw, each behind its size in bytes."""
    header, _, data = path.read_bytes().partition(b'<AppendedData encoding="raw">')
    start = data.index(b"_") + 1
    arrays = {}
    for kind, name, offset in re.findall(r'type="(\w+)" Name="(\w+)"[^>]*offset="(\d+)"', header.decode()):
        code = {"Float64": "d", "Float32": "f", "Int64": "q", "Int32": "i", "UInt8": "B"}[kind]
        (size,) = struct.unpack_from("<Q", data, start + int(offset))
        arrays[name] = struct.unpack_from(f"<{size // struct.calcsize(code)}{code}", data, start + int(offset) + 8)
    return arrays


def read_csv(path: Path) -> list[dict[str, float]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


def planar(vectors: Sequence[float]) -> list[Point]:
    return list(zip(vectors[0::3], vectors[1::3], strict=True))


@dataclass
class Crack:
    start: Point
    end: Point
    strength: float
    inserted_at: float
    broken_at: float

    @property
    def middle(self) -> Point:
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: dict[str, Any] = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        self.history = read_csv(folder / "history.csv") if (folder / "history.csv").exists() else []
        self.end = self.history[-1] if self.history else {}

    def at(self, time: float) -> dict[str, float]:
        return min(self.history, key=lambda row: abs(row["time"] - time))

    def frame(self, part: str, index: int = -1) -> dict[str, tuple[float, ...]]:
        return read_vtu(sorted((self.folder / "frames").glob(f"{part}_*.vtu"))[index])

    def broken(self) -> list[Crack]:
        """The broken facets, in the order in which they broke."""
        frame = self.frame("cracks")
        points = planar(frame["Points"])
        ends = [points[int(node)] for node in frame["connectivity"]]
        fields = zip(ends[0::2], ends[1::2], frame["strength"], frame["inserted_at"], frame["broken_at"], strict=True)
        return sorted((Crack(*field) for field in fields if field[-1] >= 0), key=lambda crack: crack.broken_at)

    def momenta(self, index: int = -1) -> tuple[float, float, float]:
        """In x and y, and angular about the origin, in a frame of T6 elements, for a density of 1."""
        frame = self.frame("bulk", index)
        points, moves, velocities = (planar(frame[name]) for name in ("Points", "displacement", "velocity"))
        terms = []
        for first in range(0, len(frame["connectivity"]), 6):
            nodes = [int(node) for node in frame["connectivity"][first : first + 6]]
            (ax, ay), (bx, by), (cx, cy) = (points[node] for node in nodes[:3])
            area = ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2
            for k, node in enumerate(nodes):
                mass = area * (3 if k < 3 else 16) / 57
                (x, y), (ux, uy), (vx, vy) = points[node], moves[node], velocities[node]
                terms.append((mass * vx, mass * vy, mass * ((x + ux) * vy - (y + uy) * vx)))
        px, py, spin = map(math.fsum, zip(*terms, strict=True))
        return px, py, spin

    def is_small_strain(self) -> bool:
        return re.search(r"kinematics = .small", (self.folder / "case.toml").read_text(encoding="utf-8")) is not None


def case_file(name: str) -> Path:
    """A built-in case, or one that serves only this page."""
    built_in = ROOT / "cases" / f"{name}.toml"
    return built_in if built_in.exists() else Path(__file__).parent / "cases" / f"{name}.toml"


class Runner:
    """Runs each variant of a case once, and remembers which were asked for."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.done: set[str] = set()
        self.used: list[Run] = []

    def check(self, case: str, *overrides: str) -> dict[str, Any]:
        """What `cleave check --json` says."""
        command = [self.options.program, "check", case_file(case), "--json", *(f"--set={key}" for key in overrides)]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode != 0:
            sys.exit(f"{self.options.program} check failed:\n{process.stderr}")
        return dict(json.loads(process.stdout))

    def has_gpu(self) -> bool:
        """Whether the program, left to choose, runs on a GPU."""
        return not self.check("single_facet")["device"].startswith("cpu")

    def __call__(self, case: str, variant: str = "", *overrides: str) -> Run:
        name = f"{case}-{variant}" if variant else case
        folder = self.options.results / name
        if name not in self.done and not (self.options.reuse and (folder / "summary.json").exists()):
            print(f"running {name}", file=sys.stderr)
            command = [self.options.program, "run", case_file(case), "--output", folder, "--overwrite"]
            command += ["--quiet", *(["--threads", self.options.threads] if self.options.threads else [])]
            for override in ("output.frames=1", *overrides):
                command += ["--set", override]
            process = subprocess.run(command, capture_output=True, text=True, check=False)
            if process.returncode != 0:
                sys.exit(f"{name} failed:\n{process.stderr}")
        self.done.add(name)
        self.used.append(Run(folder))
        if self.used[-1].summary["status"] != "finished":
            sys.exit(f"the run in {folder} did not finish; repeat it without --reuse")
        return self.used[-1]
