"""Shows a run's progress and warnings. The core calls it several times a second, which lets Ctrl-C through."""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from cleave import shutdown
from cleave.errors import BadInput, CaseWarning, in_python_terms

# True or False for a bar, None for one if someone is watching, or a function that takes the fraction done.
Progress = bool | Callable[[float], object] | None
_QUIET_SECONDS = 0.5


class Monitor:
    """Each call of the core is made within a `with` block of one. With `keeps_bar`, the bar lasts until `close`."""

    def __init__(self, progress: Progress, unit: str = "step", keeps_bar: bool = False) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise BadInput(f"progress: {progress!r} is not allowed. Use True, False, None or a function.")
        self._choice = progress
        self._unit = unit
        self._keeps_bar = keeps_bar
        self._started = 0.0
        self._bar: Any = None

    def __enter__(self) -> Monitor:
        self._started = time.monotonic()
        shutdown.enter()
        return self

    def __exit__(self, *_: object) -> None:
        shutdown.leave()
        if not self._keeps_bar:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def progress(self, done: float, total: int) -> None:
        shutdown.leave_if_closing()
        if callable(self._choice):
            self._choice(done / max(total, 1))
        elif self._shows_bar():
            if self._bar is None or self._bar.total != total:
                self._open(total=total, initial=done, unit=self._unit, unit_scale=True)
            self._bar.update(done - self._bar.n)

    def status(self, text: str) -> None:
        """Of a solver that cannot tell how far it has to go."""
        shutdown.leave_if_closing()
        if text and self._shows_bar():
            if self._bar is None:
                self._open(bar_format="{desc} [{elapsed}]")
            self._bar.set_description_str(text, refresh=False)
            self._bar.update()

    def warn(self, text: str) -> None:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_globals.get("__package__") == "cleave":
            frame, level = frame.f_back, level + 1
        if self._bar is not None:
            self._bar.clear()
        warnings.warn(in_python_terms(text), CaseWarning, stacklevel=level)

    def _shows_bar(self) -> bool:
        if self._choice is None and time.monotonic() - self._started > _QUIET_SECONDS:
            return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return self._choice is True

    def _open(self, **style: Any) -> None:
        from tqdm import tqdm  # its text bar needs no widgets in a notebook

        if self._bar is not None:
            self._bar.leave = False
            self._bar.close()
        self._bar = tqdm(**style)
