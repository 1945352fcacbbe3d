"""Runs a case many times."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from cleave import _core, tree
from cleave.case import Case, CaseLike, as_mesh, to_source
from cleave.errors import BadInput, in_python_terms
from cleave.listing import Listing, list_mesh
from cleave.monitor import Monitor, Progress
from cleave.options import PathLike, read_options
from cleave.result import Result, load


def sweep(
    case: CaseLike,
    vary: Mapping[str, Iterable[Any]],
    output: PathLike | None = None,
    device: str = "auto",
    threads: int | None = None,
    *,
    overwrite: bool = False,
    resume: bool = False,
    schedule: str = "tiled",
    progress: Progress = None,
    frames: bool = False,
) -> list[Result]:
    """Runs every combination of some keys' values, as the command `cleave sweep` does.

    Small runs share a GPU, and on a CPU each takes a core. Every run has the bits that it has alone.

    Args:
        case: A `Case`, or anything that one can be made of.
        vary: The values of each key, as in `{"cohesive.strength": [1e8, 2e8], "seed": range(64)}`. The key "mesh"
            takes meshes, such as specimens of several seeds, and `Result.varied` then has their places in the list.
        output: The sweep's folder, which gets `sweep.csv`, a report, and a folder for each run. None writes nothing.
        device, threads, overwrite, schedule, progress: As in `cleave.run`. The threads are for all runs together.
        resume: Go on with the sweep in `output`. Runs that had finished are read from their folders, so they have
            only the frames that were written.
        frames: Keep each run's last frame in memory, for `Result.frame()`. None is written, whatever the case's file
            or dict asks, unless `case["output.frames"]` has been set.

    Returns:
        A result for each combination, with the last key changing fastest. A run that fails gives a warning, and a
        result with an `error` and no tables.

    Raises:
        BadInput: An argument is wrong, or no combination is a valid case.
    """
    options = read_options(output, device, threads, schedule, overwrite, resume, frames)
    if not isinstance(vary, Mapping) or not vary:
        raise BadInput('vary: it names no key. Give a dict, such as {"seed": range(64)}.')
    case = Case(case)
    values = {key: _read_values(key, some) for key, some in vary.items()}
    nodes: dict[str, list[tree.Node] | list[Listing]] = {}
    for key, some in values.items():
        if key == "mesh" and not all(isinstance(value, Mapping) for value in some):
            nodes[key], values[key] = _list_meshes(case, some), list(range(len(some)))
        else:
            nodes[key] = checked = [tree.to_node(value, key) for value in some]
            values[key] = [tree.to_plain(node) for node in checked]

    results = []
    with Monitor(progress, unit="run") as monitor:
        runs = _core.sweep(to_source(case, monitor), nodes, options, monitor)
        for (error, folder, contents), chosen in zip(runs, itertools.product(*values.values()), strict=True):
            place = None if output is None else folder
            if error:
                result = Result({"summary.json": '{"status": "failed"}'}, folder=place)
                result.error = in_python_terms(error)
            else:
                result = Result(*contents, folder=place) if contents[0] else load(folder)
            result.varied = dict(zip(values, chosen, strict=True))
            if error:
                monitor.warn(f"the run with {result.varied} failed: {result.error}")
            results.append(result)
        if frames and (earlier := sum(not error and not contents[0] for error, _, contents in runs)):
            monitor.warn(
                f"frames: {earlier} of these runs had finished before, so they have only the frames in their folders. "
                'To have a frame of every run after a resume, begin the sweep with case["output.frames"] = 1.'
            )
    return results


def _read_values(key: str, values: Iterable[Any]) -> list[Any]:
    tree.split(key)
    try:
        items = None if isinstance(values, str | bytes | Mapping | set) else iter(values)
    except TypeError:
        items = None
    if items is None:
        raise BadInput(f"{key}: its values are of type {type(values).__name__}. Give a list, a range or an array.")
    most = _core.most_sweep_runs
    listed = list(itertools.islice(items, most + 1))  # the iterator may be endless
    if len(listed) > most:
        raise BadInput(f"{key}: it has over {most} values, which is the limit of a sweep's runs. Give fewer.")
    return listed


def _list_meshes(case: Case, meshes: list[Any]) -> list[Listing]:
    """Also rids the case of its own mesh."""
    listings = []
    for mesh in meshes:
        case.mesh = checked = as_mesh(mesh)
        listings.append(list_mesh(checked))
    return listings
