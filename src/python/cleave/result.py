"""What a run found."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from cleave.errors import BadInput, RunFailed
from cleave.frame import Frame, Grid
from cleave.frame_files import list_frames, read_grid
from cleave.options import PathLike, read_folder, whole_number
from cleave.tables import Columns, read_columns

_SUMMARY = "summary.json"
_TABLES = (
    "history",
    "cracks",
    "fragments",
    "fragment_sizes",
    "nodes",
    "reactions",
    "members",
    "membranes",
    "convergence",
)


class Result:
    """What a run found, from `cleave.run`, `cleave.load`, `cleave.sweep` or `Simulation.finish`.

    Each CSV file of a result folder is an attribute: a dict with an array for each column, which `pandas.DataFrame`
    takes as it is. `tables` names those that this kind of run has.

    Attributes:
        summary: `summary.json`, as a dict.
        folder: Where it was written, or None.
        varied: The keys that a sweep set for this run, with their values.
        error: Why this run of a sweep failed, or None.
    """

    history: Columns
    """The energies, the cracks' counts, and what each boundary, probe and gauge measured, against `"time"`."""
    cracks: Columns
    """A row for each broken facet, in the order in which they broke."""
    fragments: Columns
    """A row for each piece, largest first."""
    fragment_sizes: Columns
    nodes: Columns
    """Of a structure, as are `reactions`, `members`, `membranes` and `convergence`."""
    reactions: Columns
    members: Columns
    membranes: Columns
    convergence: Columns

    def __init__(
        self, texts: dict[str, str], body: Grid | None = None, cracks: Grid | None = None, *, folder: Path | None
    ) -> None:
        self.summary: dict[str, Any] = json.loads(texts[_SUMMARY])
        self.folder = folder
        self.varied: dict[str, Any] = {}
        self.error: str | None = None
        self._texts = {name: texts[f"{name}.csv"] for name in _TABLES if f"{name}.csv" in texts}
        self._last = None if body is None else (body, cracks)

    @property
    def tables(self) -> list[str]:
        """The names of the tables that it has."""
        return list(self._texts)

    @property
    def frame_times(self) -> list[float]:
        """The time of each frame in its folder."""
        return [time for time, _ in self._frame_files()]

    def frame(self, index: SupportsIndex | None = None) -> Frame:
        """The body at the end, or one of the frames in its folder."""
        is_plane = "members" not in self._texts and "membranes" not in self._texts
        if index is None and self._last is not None:
            return Frame(*self._last, is_plane=is_plane)
        frames = self._frame_files()
        if not frames and self._last is not None and index == -1:
            return self.frame()
        if not frames:
            raise BadInput(
                'frame: this run wrote none. To write a series, run it with an output folder and case["output.frames"] '
                "above 0. The last state is frame(), for a run made in this process; in a sweep, with frames=True."
            )
        _, files = frames[whole_number(-1 if index is None else index, "frame", -len(frames), len(frames) - 1)]
        return Frame(*map(read_grid, files), is_plane=is_plane)

    def _table(self, name: str) -> Columns:
        texts = vars(self).get("_texts", {})
        if name in texts:
            try:
                columns = vars(self)[name] = read_columns(texts[name])
            except ValueError as error:
                raise BadInput(f"{self.folder}/{name}.csv: {error}. Restore it as the run left it.") from None
            return columns
        if name in _TABLES and self.error is not None:
            raise RunFailed(f"the run with {self.varied} has no {name}, since it failed: {self.error}")
        raise AttributeError(f"this result has no {name!r}. Its tables are {', '.join(texts)}.")

    if not TYPE_CHECKING:  # which would accept any misspelling
        __getattr__ = _table

    def __repr__(self) -> str:
        varied = "".join(f", {key} = {value!r}" for key, value in self.varied.items())
        return f"<cleave.Result: {self.summary['status']}{varied}; tables {', '.join(self._texts)}>"

    def _frame_files(self) -> list[tuple[float, list[Path]]]:
        if self.folder is None or self.error is not None:
            return []
        if load(self.folder).summary["state_hash"] != self.summary["state_hash"]:
            raise BadInput(f"{self.folder}: another run has replaced this one's frames. Give each run its own folder.")
        return list_frames(self.folder)


def load(folder: PathLike) -> Result:
    """Reads the folder that a run has written, by this or any earlier version.

    Raises:
        BadInput: It holds no result, or that of a run which has not ended.
    """
    path = read_folder(folder, "folder")
    if not (path / _SUMMARY).is_file():
        raise BadInput(
            f"{path}: it has no {_SUMMARY}. Give the folder of a run that has ended, or one in a sweep's runs/. "
            "To read a whole sweep with its varied values, repeat cleave.sweep with resume=True."
        )
    names = [_SUMMARY, *(f"{name}.csv" for name in _TABLES)]
    try:
        texts = {name: (path / name).read_text("utf-8-sig") for name in names if (path / name).exists()}
        return Result(texts, folder=path)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: it cannot be read: {error}. Restore it as the run left it.") from None
