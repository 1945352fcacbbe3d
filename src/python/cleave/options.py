"""Where and how a case runs."""

import operator
import os
from pathlib import Path
from typing import Any, NamedTuple

from cleave.errors import BadInput

PathLike = str | os.PathLike[str]
_MOST_THREADS = 4096


class Options(NamedTuple):
    """As the core takes them."""

    output: Path | None
    device: str
    threads: int
    colored: bool
    overwrite: bool
    resume: bool
    frames: bool


def read_options(
    output: PathLike | None,
    device: str,
    threads: int | None,
    schedule: str = "tiled",
    overwrite: bool = False,
    resume: bool = False,
    frames: bool = False,
) -> Options:
    if not (isinstance(device, str) and device.isprintable()):
        raise BadInput(f'device: {device!r} is not a name. Use "auto", "cpu", "cuda" or "cuda:N".')
    if schedule not in ("tiled", "colored"):
        raise BadInput(f'schedule: {schedule!r} is unknown. Use "tiled" or "colored".')
    if resume and overwrite:
        raise BadInput("resume continues the earlier run, and overwrite discards it. Set only one of them.")
    if resume and output is None:
        raise BadInput("resume: there is no folder to resume from. Set output to the earlier run's folder.")
    return Options(
        None if output is None else read_folder(output, "output"),
        device,
        0 if threads is None else whole_number(threads, "threads", 1, _MOST_THREADS),
        schedule == "colored",
        bool(overwrite),
        bool(resume),
        bool(frames),
    )


def read_folder(path: PathLike, what: str) -> Path:
    """Absolute, since the script may change its working folder during the run."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    if not isinstance(text, str) or not text or "\0" in text:
        raise BadInput(f"{what}: {path!r} is not a folder's path. Give a str or a Path.")
    return Path(text).expanduser().absolute()


def whole_number(value: Any, what: str, lowest: int, highest: int) -> int:
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = None
    if number is None or not lowest <= number <= highest:
        raise BadInput(f"{what}: {value!r:.60} is not allowed. Use a whole number from {lowest} to {highest:,}.")
    return number
