"""Checks of the arguments that the specimens share."""

import numbers
from typing import Any

import numpy as np

from cleave.errors import BadInput


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def number(name: str, value: Any, least: float, most: float) -> float:
    """Returns `value` as a float, if it lies from `least` to `most`."""
    if not (_is_real(value) and least <= value <= most):  # written this way so that NaN fails too
        raise BadInput(f"{name}: {value!r} is out of range. Use a number from {least:g} to {most:g}.")
    return float(value)


def length(name: str, value: Any) -> float:
    """Returns `value` as a float, if it is a positive length."""
    if not (_is_real(value) and 1e-50 <= (float(value) if isinstance(value, np.floating) else value) <= 1e50):
        raise BadInput(f"{name}: {value!r} is not a length. Use a positive, finite number.")
    return float(value)


def pair(name: str, value: Any, meaning: str) -> tuple[Any, Any]:
    """Returns the two items of `value`."""
    try:
        first, second = value
    except (TypeError, ValueError):
        raise BadInput(f"{name}: {value!r} is not a pair. Give {meaning}.") from None
    return first, second


def ratio(value: float, element_size: float) -> float:
    """Returns a length in element sizes, rounded so that every unit of length gives the same number."""
    return float(f"{value / element_size:.12g}")


def resolved(name: str, value: Any, element_size: float, least: float) -> float:
    """Returns a length in element sizes, if it spans `least` of them."""
    elements = ratio(length(name, value), element_size)
    if elements < least * (1 - 1e-5):  # so that the rounded cure below is accepted
        raise BadInput(
            f"{name}: {value:g} is too small for an element_size of {element_size:g}. "
            f"Raise it to {least * element_size:g}, or lower element_size to {value / least:g}."
        )
    if elements > 1e8:
        raise BadInput(f"{name}: {value:g} is {elements:.2g} times element_size. Check that all lengths have one unit.")
    return elements


def generator(seed: Any) -> np.random.Generator:
    """Returns the random numbers of a seed."""
    if not isinstance(seed, numbers.Integral) or isinstance(seed, bool) or int(seed) < 0:
        raise BadInput(f"seed: {seed!r} is not a seed. Use a whole number, 0 or more.")
    return np.random.default_rng(int(seed))


def group_names(name: str, given: list[Any], taken: list[str]) -> None:
    """Refuses names that a case's `on` could not tell from each other, from those `taken`, or from a pattern."""
    used = [group.lower() for group in taken]
    for group in given:
        if not (isinstance(group, str) and group.isidentifier()):
            raise BadInput(f"{name}: {group!r} cannot name a group. Use a letter, then letters, digits or underscores.")
        if group.lower() in used:
            raise BadInput(f"{name}: there is already a group called {group!r}. Choose another name.")
        used.append(group.lower())
