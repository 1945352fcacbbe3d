"""Runs a case step by step."""

from __future__ import annotations

import contextlib
import numbers
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, SupportsIndex, TypeVar

from cleave import _core
from cleave.case import CaseLike, to_source
from cleave.errors import BadInput, RunFailed
from cleave.frame import Frame
from cleave.monitor import Monitor, Progress
from cleave.options import Options, PathLike, read_options, whole_number
from cleave.result import Result
from cleave.tables import Columns, read_columns

_MOST_STEPS = 2**63 - 1
_Answer = TypeVar("_Answer")
_writing_to: weakref.WeakValueDictionary[Path, Simulation] = weakref.WeakValueDictionary()


class Simulation:
    """A case that a script steps, looks at and steers. No bit depends on when it looks, or how it groups the steps.

    Making one solves the case's `[heat]` and `[static]`. After Ctrl-C it stands at a whole step, and can go on.
    It is stopped at the end of a `with` block, when it is dropped, or when another run overwrites its folder.

    Args:
        case: A `Case` with `[time]`, or anything that one can be made of. Later changes to it have no effect.
        output: A folder for the results, as in `cleave.run`, but without a checkpoint. None writes nothing.
        device, threads, overwrite, schedule, progress: As in `cleave.run`.
        frames: False gives up `frame()`. A look at `energy`, `reading` or `history` then copies nothing of the body,
            which makes a tight loop of control quicker.

    Raises:
        BadInput: The case or an argument is wrong. Any call after `finish` or `stop` raises this too.
        RunFailed: From any call that takes a step, if it goes unstable. That ends the simulation.

    Attributes:
        result: None until it has ended, in whichever way.
    """

    def __init__(
        self,
        case: CaseLike,
        output: PathLike | None = None,
        device: str = "auto",
        threads: int | None = None,
        *,
        overwrite: bool = False,
        schedule: str = "tiled",
        progress: Progress = None,
        frames: bool = True,
    ) -> None:
        self._options = read_options(output, device, threads, schedule, overwrite, frames=frames)
        self._monitor = Monitor(progress, keeps_bar=progress is True)
        free_folder(self._options)
        with self._monitor as monitor:
            core = _core.Stepping(to_source(case, monitor), self._options, monitor)
        self.result: Result | None = None
        self._core: _core.Stepping | None = core
        self._last_step, self._steps, self._time_step = 0, core.steps, core.time_step
        self._when_dropped = weakref.finalize(self, _close_folder, None if output is None else core)
        if self._options.output is not None:
            _writing_to[self._options.output.resolve()] = self

    @property
    def step(self) -> int:
        """How many steps it has taken."""
        core = self._core
        return self._last_step if core is None else core.step

    @property
    def steps(self) -> int:
        """How many steps reach `time.end`."""
        return self._steps

    @property
    def time_step(self) -> float:
        """The length of a step."""
        return self._time_step

    @property
    def time(self) -> float:
        """`step` times `time_step`."""
        return self.step * self._time_step

    @property
    def at_end(self) -> bool:
        """Whether it has reached `time.end`."""
        return self.step >= self._steps

    @property
    def energy(self) -> dict[str, float]:
        """The ledger now, with the terms of `summary["energy"]`."""
        return self._call(_core.Stepping.energy)

    @property
    def reading(self) -> dict[str, float]:
        """The row of the history that this time would have, with such columns as `"top.fy"` and `"mouth.opening"`."""
        return {name: column.item() for name, column in read_columns(self._call(_core.Stepping.history, True)).items()}

    @property
    def history(self) -> Columns:
        """The rows so far, as `Result.history` has them."""
        return read_columns(self._call(_core.Stepping.history, False))

    def frame(self) -> Frame:
        """A copy of the body as it is now."""
        if not self._options.frames:
            raise BadInput("frame: this simulation was made with frames=False. Leave that out.")
        _, body, cracks = self._call(_core.Stepping.frame)
        assert body is not None
        return Frame(body, cracks)

    def advance(self, steps: SupportsIndex = 1) -> None:
        """Takes that many steps, or as many as are left. With none left it raises `BadInput`: see `at_end`."""
        count = whole_number(steps, "steps", 0, _MOST_STEPS)
        if self._core is not None and self.at_end and count > 0:
            raise BadInput("advance: the simulation has reached time.end. Call finish(), or give it a later end.")
        self._call(_core.Stepping.advance, count)

    def set_amplitude(self, name: str, amplitude: float) -> None:
        """Replaces the amplitude of a boundary or an obstacle by a constant, from the step numbered `step + 1` on.

        The amplitude multiplies the supports, loads and velocities that the case gives it. Steer a velocity or a load
        rather than a displacement, which would jump.
        """
        if not (isinstance(name, str) and name.isprintable()):
            raise BadInput(f"set_amplitude: {name!r} is not a name. Give that of a boundary or an obstacle.")
        if not isinstance(amplitude, numbers.Real):
            raise BadInput(f"{name}: an amplitude cannot be of type {type(amplitude).__name__}. Use one number.")
        self._call(_core.Stepping.set_amplitude, name, float(amplitude))

    def finish(self) -> Result:
        """Runs to `time.end`, frees the device, and gives the result."""
        self._call(_core.Stepping.advance, _MOST_STEPS)
        return self.stop()

    def stop(self) -> Result:
        """The same without the steps that are left, for which the status is "interrupted"."""
        self._call(_core.Stepping.finish)
        self._end()
        assert self.result is not None
        return self.result

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        if self._core is not None:
            self.stop()

    def __repr__(self) -> str:
        return f"<cleave.Simulation at step {self.step:,} of {self._steps:,}{', ended' * (self._core is None)}>"

    def _call(self, method: Callable[..., _Answer], *arguments: Any) -> _Answer:
        if self._core is None:
            raise BadInput("the simulation has finished, or failed. Use its `result`, or make a new Simulation.")
        try:
            with self._monitor as monitor:
                return method(self._core, monitor, *arguments)
        except RunFailed:
            self._end()
            raise

    def _end(self) -> None:
        if self._core is None:
            return
        with self._monitor as monitor:
            contents = self._core.result(monitor)
        self.result = None if contents is None else Result(*contents, folder=self._options.output)
        self._when_dropped.detach()
        self._last_step, self._core = self._core.step, None
        self._monitor.close()


def free_folder(options: Options) -> None:
    """A notebook that runs a cell again still holds the simulation that the cell made before."""
    holder = None if options.output is None else _writing_to.get(options.output.resolve())
    if holder is None or holder._core is None:
        return
    if not options.overwrite:
        raise BadInput(f"{options.output}: a Simulation is writing there. Add overwrite=True, or use another folder.")
    with contextlib.suppress(RunFailed):
        holder.stop()


def _close_folder(core: _core.Stepping | None) -> None:
    if core is not None:
        with contextlib.suppress(BadInput, RunFailed), Monitor(False) as monitor:
            core.finish(monitor)
