"""Dynamic fracture and fragmentation, on a GPU or on CPUs.

case = cleave.Case("notched_bar")
case["time.end"] = 8e-6
result = cleave.run(case)
print(result.summary["fragments"], result.history["fracture"][-1])
"""

import importlib
import os
from typing import TYPE_CHECKING

from cleave import _core, gmsh_library, shutdown  # noqa: F401 (it registers a handler)
from cleave.errors import BadInput, CaseWarning, RunFailed

if TYPE_CHECKING:
    from cleave import specimens
    from cleave.case import Case, examples
    from cleave.frame import Frame
    from cleave.mesh import Mesh
    from cleave.result import Result, load
    from cleave.running import check, run
    from cleave.simulation import Simulation
    from cleave.sweeping import sweep
else:
    # These wait until they are used, since NumPy and SciPy are slow to import and the command needs neither.
    _MODULE_OF = {
        "Case": "case",
        "Frame": "frame",
        "Mesh": "mesh",
        "Result": "result",
        "Simulation": "simulation",
        "check": "running",
        "examples": "case",
        "load": "result",
        "run": "running",
        "sweep": "sweeping",
    }

    def __getattr__(name: str) -> object:
        if name == "specimens" or name in _MODULE_OF.values():
            return importlib.import_module(f"cleave.{name}")
        if name in _MODULE_OF:
            return getattr(importlib.import_module(f"cleave.{_MODULE_OF[name]}"), name)
        raise AttributeError(f"module 'cleave' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__ = _core.version
__all__ = [
    "BadInput",
    "Case",
    "CaseWarning",
    "Frame",
    "Mesh",
    "Result",
    "RunFailed",
    "Simulation",
    "check",
    "examples",
    "load",
    "run",
    "specimens",
    "sweep",
]

gmsh_library.announce()
# A forked child, as multiprocessing makes, would wait forever for OpenMP threads that it has not inherited.
os.register_at_fork(before=_core.release_threads)
