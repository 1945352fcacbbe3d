"""Lines of the user's own, such as a notch, that a specimen's facets follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cleave.arrays import Reals
from cleave.errors import BadInput
from cleave.specimens import checks
from cleave.specimens.outline import Outline, checked_point
from cleave.specimens.vectors import norm

Embed = Mapping[str, Sequence[Sequence[float]]]

MOST_LINES = 100


@dataclass(frozen=True)
class Embedded:
    """Named lines, and their ends in element sizes, of shape (n, 2, 2)."""

    names: list[str]
    ends: Reals


def checked_embed(unit: Outline, element_size: float, embed: Embed | None, taken: list[str]) -> Embedded:
    """Checks the argument `embed`, whose names must differ from the outline's and from those `taken`."""
    embed = {} if embed is None else embed
    if not (isinstance(embed, Mapping) and len(embed) <= MOST_LINES):
        raise BadInput(f"embed: give a dict of up to {MOST_LINES} lines, such as {{'notch': [(x0, y0), (x1, y1)]}}.")
    checks.group_names("embed", list(embed), [*unit.depths(unit.bounds), *taken])
    ends = np.empty((len(embed), 2, 2))
    for line, (name, given) in zip(ends, embed.items(), strict=True):
        label = f"embed[{name!r}]"
        line[:] = [checked_point(label, end, unit, element_size) for end in checks.pair(label, given, "its two ends")]
        if norm(line[1] - line[0]) < 1 - 1e-5:
            raise BadInput(f"{label}: the line is shorter than an element. Lengthen it, or lower element_size.")
    return Embedded(list(embed), ends)
