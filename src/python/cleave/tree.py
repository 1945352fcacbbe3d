"""A case as nested dicts and lists, which remember where their values came from.

The core needs to know that: an error names the line, a path is relative to its file, and a key that is set later
displaces its rival, as `element_size` does `cells`.
"""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cleave.errors import BadInput

SET_BY_SCRIPT = "--set"  # kOverrideFlag in src/input/document.hpp
_MOST_LEVELS = 16


class Node(NamedTuple):
    """A value as the core takes and gives it."""

    content: Any  # a scalar, or a list or dict of nodes
    file: str
    line: int


class Table(dict[str, Any]):
    """A dict, with the value, file and line that each key began with."""

    def __init__(self) -> None:
        super().__init__()
        self.origins: dict[str, Node] = {}
        self.origin: tuple[str, int] | None = None

    def __missing__(self, key: str) -> NoReturn:
        raise unset(key, self, None)


def from_node(node: Node) -> Any:
    content, file, line = node
    if isinstance(content, list):
        return [from_node(item) for item in content]
    if not isinstance(content, dict):
        return content
    table = Table()
    table.origin = file, line
    for key, item in content.items():
        table[key] = from_node(item)
        table.origins[key] = Node(table[key], *item[1:])
    return table


def to_plain(node: Node) -> Any:
    if isinstance(node.content, dict):
        return {key: to_plain(item) for key, item in node.content.items()}
    return [to_plain(item) for item in node.content] if isinstance(node.content, list) else node.content


def to_node(value: Any, key: str = "", origin: tuple[str, int] = (SET_BY_SCRIPT, 0), level: int = 0) -> Node:
    """Also checks it, and turns NumPy's types, tuples and paths into those of a case file."""
    if level > _MOST_LEVELS:
        raise BadInput(f"{key}: it is nested more than {_MOST_LEVELS} deep. Check that it does not hold itself.")
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = value.tolist() if isinstance(value, np.ndarray) else np.asarray(value).tolist()
    if isinstance(value, Mapping):
        items = {
            _text(name, key): to_node(item, f"{key}.{name}".lstrip("."), _origin_of(value, name, origin), level + 1)
            for name, item in value.items()
            if item is not None
        }
        return Node(items, *(value.origin or origin if isinstance(value, Table) else origin))
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return Node([to_node(item, f"{key}.{k}", origin, level + 1) for k, item in enumerate(value)], *origin)
    return Node(_scalar(value, key), *origin)


def split(key: str) -> list[str]:
    parts = re.sub(r"\[(\d+)\]", r".\1", key).split(".") if isinstance(key, str) and key.isprintable() else [""]
    if not all(parts):
        raise BadInput(f'{key!r} is not a key. Write one such as "time.end" or "cohesive.0.strength".')
    return parts


def find(root: Table, key: str, create: bool) -> tuple[Any, Any]:
    """The dict or list that holds a key such as "cohesive.0.strength", and the key's place in it."""
    parts = split(key)
    holder: Any = root
    place: Any = parts[0]
    for k, part in enumerate(parts[1:], 1):
        if not has(holder, place):
            if not create:
                raise unset(key, holder, ".".join(parts[: k - 1]))
            put(holder, place, [] if part.isdecimal() else Table())
        holder, place = _enter(holder, place, part, ".".join(parts[:k]), create)
    return holder, place


def read(root: Table, key: str) -> Any:
    holder, place = find(root, key, create=False)
    if not has(holder, place):
        raise unset(key, holder, ".".join(split(key)[:-1]))
    return holder[place]


def unset(key: str, holder: Any, name: str | None) -> KeyError:
    """For a key that `holder` lacks. `name` is the holder's key: empty for the whole case, and None if unknown."""
    if isinstance(holder, list):
        return KeyError(f"{key}: the case does not set this entry. Entries count from 0, and {name} has {len(holder)}.")
    table = "Its table" if name is None else f"The table {name}" if name else "The case"
    keys = ", ".join(map(str, holder)) or "no keys"
    return KeyError(f"{key}: the case does not set this key, so any default applies. {table} sets {keys}.")


def has(holder: Any, place: Any) -> bool:
    return bool(place < len(holder) if isinstance(holder, list) else place in holder)


def put(holder: Any, place: Any, value: Any) -> None:
    if isinstance(holder, Table):
        holder.origins.pop(place, None)
    if isinstance(holder, list):
        holder[place : place + 1] = [value]
    else:
        holder[place] = value


def _enter(holder: Any, place: Any, part: str, key: str, create: bool) -> tuple[Any, Any]:
    """A table and a list of that one table are the same thing, as they are in a case file."""
    value = holder[place]
    if part.isdecimal():
        if not isinstance(value, list):
            value = list(value) if isinstance(value, tuple | np.ndarray) else [value]
            if create:
                holder[place] = value
        if create and int(part) > len(value):
            raise BadInput(f"{key}: there is no entry {part}. Entries count from 0; use {len(value)} to add one.")
        return value, int(part)
    if isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict):
        raise BadInput(f'{key}: it has {len(value)} entries. Say which, counting from 0, as in "{key}.0.{part}".')
    if isinstance(value, list) and not value and create:
        value.append(Table())
    table = value[0] if isinstance(value, list) and value else value
    if isinstance(table, dict):
        return table, part
    if not create:
        raise KeyError(f"{key}.{part}: the case does not set this key, since {key} holds no keys.")
    raise BadInput(f"{key}: it holds no keys. Set it as a whole.")


def _origin_of(table: Mapping[str, Any], name: str, outer: tuple[str, int]) -> tuple[str, int]:
    if not isinstance(table, Table):
        return outer
    first, now = table.origins.get(name), table[name]
    if first is None or type(now) is not type(first.content):
        return SET_BY_SCRIPT, 0
    is_same = now is first.content if isinstance(now, list | dict) else now == first.content
    return first[1:] if is_same else (SET_BY_SCRIPT, 0)


def _scalar(value: Any, key: str) -> bool | int | float | str:
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        if not -(2**63) <= int(value) < 2**63:
            raise BadInput(f"{key}: this integer has over 63 bits. Use a smaller one, or a float.")
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str | os.PathLike):
        return _text(os.fspath(value), key)
    cure = 'Write a formula as text, such as "1 - exp(-t / 1e-6)"' if callable(value) else "Use numbers and text"
    raise BadInput(f"{key}: a case cannot hold a value of type {type(value).__name__}. {cure}.")


def _text(value: Any, key: str) -> str:
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
        raise BadInput(f"{key or 'case'}: {value!r} is not text. Use a str that can be written as UTF-8.")
    return str(value)
