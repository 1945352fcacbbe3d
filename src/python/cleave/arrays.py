"""Turns what a user passes into arrays of a known type, or says why it cannot."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cleave.errors import BadInput

Array = NDArray[Any]
Reals = NDArray[np.float64]
Integers = NDArray[np.int64]


def numbers(values: ArrayLike, what: str) -> Array:
    """Finite ones, of any type."""
    try:
        array = np.asarray(values)
    except (ValueError, TypeError) as error:
        raise BadInput(f"{what}: its rows differ in length. Give an array of numbers.") from error
    if array.dtype.kind not in "biuf" or np.ma.is_masked(values):
        raise BadInput(
            f"{what}: NumPy does not read this {type(values).__name__} as real numbers. Give an array of those."
        )
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise BadInput(f"{what}: it has {array[tuple(place)]} at {place.tolist()}. Give finite numbers.")
    return array


def _are_whole(array: Array) -> bool:
    return array.dtype.kind == "b" or bool(np.all((array == np.round(array)) & (np.abs(array) < 2.0**63)))


def is_label(array: Array, count: int) -> bool:
    """Whether an array from another program has an integer for each cell."""
    return array.shape == (count,) and array.dtype.kind in "iuf" and _are_whole(array)


def integers(values: ArrayLike, what: str) -> Integers:
    """A copy."""
    array = numbers(values, what)
    if not _are_whole(array):
        raise BadInput(f"{what}: not all of its numbers are whole. Give integers.")
    return array.astype(np.int64)


def indices(values: ArrayLike, count: int, noun: str, what: str) -> Integers:
    """Of `count` points or cells, which a mask may pick too."""
    array = numbers(values, what)
    hint = ", or put a mask over points in point_groups" if noun == "cell" else ""
    if array.dtype == bool:
        if array.shape != (count,):
            raise BadInput(
                f"{what}: this mask has shape {array.shape}. Give a flag for each of the {count} {noun}s{hint}."
            )
        return np.flatnonzero(array).astype(np.int64)
    array = integers(array, what)
    if array.shape == (count,) and count > 2 and np.isin(array, (0, 1)).all():
        raise BadInput(f"{what}: its 0s and 1s would be read as {noun}s 0 and 1. For a mask, add .astype(bool).")
    wrong = array[(array < 0) | (array >= count)]
    if wrong.size:
        raise BadInput(f"{what}: it uses {noun} {wrong[0]}, but there are only {count}. Count them from 0.")
    return array


def padded(rows: Reals, columns: int) -> Reals:
    return np.pad(rows, ((0, 0), (0, columns - rows.shape[1])))
