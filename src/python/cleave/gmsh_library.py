"""Tells the core where Gmsh's wheel keeps its library. The core loads it in a child process, for a geometry file."""

import os
from importlib import metadata
from pathlib import Path


def announce() -> None:
    try:
        files = metadata.files("gmsh") or []
    except metadata.PackageNotFoundError:
        return  # the core says so, if a case needs it
    for file in files:
        if file.name.startswith("libgmsh.so"):
            os.environ.setdefault("CLEAVE_GMSH_DIR", str(Path(file.locate()).resolve().parent))
