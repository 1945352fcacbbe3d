"""Runs a case as a whole."""

import json
from typing import Any

from cleave import _core
from cleave.case import CaseLike, to_source
from cleave.monitor import Monitor, Progress
from cleave.options import PathLike, read_options
from cleave.result import Result
from cleave.simulation import free_folder


def run(
    case: CaseLike,
    output: PathLike | None = None,
    device: str = "auto",
    threads: int | None = None,
    *,
    overwrite: bool = False,
    resume: bool = False,
    schedule: str = "tiled",
    progress: Progress = None,
) -> Result:
    """Runs a case of any kind to its end, as the command `cleave run` does, and with the same bits.

    Other threads go on meanwhile. Ctrl-C raises `KeyboardInterrupt`, once `output` has a checkpoint to resume from.

    Args:
        case: A `Case`, or anything that one can be made of.
        output: The folder to write to. None writes nothing.
        device: "auto" for a GPU if one works, "cpu", "cuda" or "cuda:N".
        threads: The most CPU threads to use. None is one for each processor.
        overwrite: Replace an earlier run's files in `output`.
        resume: Go on from the checkpoint in `output`.
        schedule: "tiled", or the slower reference, "colored".
        progress: Whether to show a bar; None shows one in a terminal or a notebook. A function is called instead,
            with the fraction that is done. If it raises, the run stops as for Ctrl-C.

    Raises:
        BadInput: The case or an argument is wrong.
        RunFailed: The run went unstable, did not converge, or ran out of memory or disk.
    """
    options = read_options(output, device, threads, schedule, overwrite, resume, frames=True)
    free_folder(options)
    with Monitor(progress) as monitor:
        return Result(*_core.run(to_source(case, monitor), options, monitor), folder=options.output)


def check(case: CaseLike, device: str = "auto") -> dict[str, Any]:
    """Checks a case without running it, and gives what `cleave check --json` prints: sizes, steps, memory, warnings.

    Raises:
        BadInput: The case is wrong.
    """
    with Monitor(False) as monitor:
        plan: dict[str, Any] = json.loads(
            _core.check(to_source(case, monitor), read_options(None, device, None), monitor)
        )
    return plan
