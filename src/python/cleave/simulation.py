"""Runs a case step by step."""

from __future__ import annotations

import numbers
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cleave import _core
from cleave.case import CaseLike, to_source
from cleave.errors import BadInput, RunFailed
from cleave.frame import Frame
from cleave.monitor import Monitor, Progress
from cleave.options import PathLike, read_options, whole_number
from cleave.result import Result
from cleave.tables import Columns, read_columns

_MOST_STEPS = 2**63 - 1


class Simulation:
    """A case that a script steps, looks at and steers. No bit depends on when it looks, or how it groups the steps.

    Making one solves the case's `[heat]` and `[static]`. After Ctrl-C it stands at a whole step, and can go on.
    In a `with` block, it is stopped at the block's end.

    Args:
        case: A `Case` with `[time]`, or anything that one can be made of. Later changes to it have no effect.
        output: A folder for the results, as in `cleave.run`, but without a checkpoint. None writes nothing.
        device, threads, overwrite, schedule, progress: As in `cleave.run`.
        frames: False gives up `frame()`. A look at `energy`, `reading` or `history` then copies nothing of the body,
            which makes a tight loop of control quicker.

    Raises:
        BadInput: The case or an argument is wrong. Any call after `finish` or `stop` raises this too.
        RunFailed: From any call that takes a step, if it goes unstable. That ends the simulation.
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
        self._progress = progress
        self._lock = threading.Lock()
        with Monitor(progress) as monitor:
            core = _core.Stepping(to_source(case), self._options, monitor)
        self._core: _core.Stepping | None = core
        self._step, self._steps, self._time_step = core.step, core.steps, core.time_step

    @property
    def step(self) -> int:
        """How many steps it has taken."""
        return self._step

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
        return self._step * self._time_step

    @property
    def at_end(self) -> bool:
        """Whether it has reached `time.end`."""
        return self._step >= self._steps

    @property
    def energy(self) -> dict[str, float]:
        """The ledger now, with the terms of `summary["energy"]`."""
        with self._alone() as (core, monitor):
            return core.energy(monitor)

    @property
    def reading(self) -> dict[str, float]:
        """The row of the history that this time would have, with such columns as `"top.fy"` and `"mouth.opening"`."""
        with self._alone() as (core, monitor):
            return {name: column.item() for name, column in read_columns(core.history(monitor, True)).items()}

    @property
    def history(self) -> Columns:
        """The rows so far, as `Result.history` has them."""
        with self._alone() as (core, monitor):
            return read_columns(core.history(monitor, False))

    def frame(self) -> Frame:
        """A copy of the body as it is now."""
        with self._alone() as (core, monitor):
            if not self._options.frames:
                raise BadInput("frame: this simulation was made with frames=False. Leave that out.")
            _, body, cracks = core.frame(monitor)
        assert body is not None
        return Frame(body, cracks)

    def advance(self, steps: int = 1) -> None:
        """Takes that many steps, or as many as are left. With none left it raises `BadInput`: see `at_end`."""
        count = whole_number(steps, "steps", 0, _MOST_STEPS)
        with self._alone() as (core, monitor):
            if self.at_end and count > 0:
                raise BadInput("advance: the simulation has reached time.end. Call finish(), or give it a later end.")
            core.advance(monitor, count)

    def set_amplitude(self, name: str, amplitude: float) -> None:
        """Replaces the amplitude of a boundary or an obstacle by a constant, from the step numbered `step + 1` on.

        The amplitude multiplies the supports, loads and velocities that the case gives it. Steer a velocity or a load
        rather than a displacement, which would jump.
        """
        if not (isinstance(name, str) and name.isprintable()):
            raise BadInput(f"set_amplitude: {name!r} is not a name. Give that of a boundary or an obstacle.")
        if not isinstance(amplitude, numbers.Real):
            raise BadInput(f"{name}: an amplitude cannot be a {type(amplitude).__name__}. Use one number.")
        with self._alone() as (core, monitor):
            core.set_amplitude(monitor, name, float(amplitude))

    def finish(self) -> Result:
        """Runs to `time.end`, frees the device, and gives the result."""
        with self._alone() as (core, monitor):
            core.advance(monitor, _MOST_STEPS)
        return self.stop()

    def stop(self) -> Result:
        """The same without the steps that are left, for which the status is "interrupted"."""
        with self._alone() as (core, monitor):
            self._core = None
            return Result(*core.finish(monitor), folder=self._options.output)

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        if self._core is not None:
            self.stop()

    def __repr__(self) -> str:
        return f"<cleave.Simulation at step {self._step:,} of {self._steps:,}{', ended' * (self._core is None)}>"

    @contextmanager
    def _alone(self) -> Iterator[tuple[_core.Stepping, Monitor]]:
        if not self._lock.acquire(blocking=False):
            raise BadInput("the simulation is busy with another call. Use it from one thread at a time.")
        core = self._core
        try:
            if core is None:
                raise BadInput("the simulation has finished, or failed. Use its result, or make a new Simulation.")
            with Monitor(self._progress) as monitor:
                yield core, monitor
        except RunFailed:
            self._core = None
            raise
        finally:
            self._step = self._step if core is None else core.step
            self._lock.release()
