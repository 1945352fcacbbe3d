"""What a sweep set for one of its runs, from the journal that src/run/sweep/sweep_folder.cpp writes."""

import json
import re
from pathlib import Path
from typing import Any

_TEXT_KEY_OR_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|([\w-]+) = |\b(?:inf|nan)\b')
_WORDS_IN_JSON = {"inf": "Infinity", "nan": "NaN"}


def read_varied(folder: Path, state_hash: str | None) -> dict[str, Any]:
    """Empty unless the folder is a run of the sweep around it. A damaged journal must not keep a run from loading."""
    folder = folder.resolve()
    if folder.parent.name != "runs" or not folder.name.isdecimal():
        return {}
    run = int(folder.name)
    try:
        heading, _, entries = (folder.parent.parent / ".cleave-sweep").read_text("utf-8").partition("\n")
        hashes = re.findall(rf"\n{run} \S+ (\S*)(?=\n)", "\n" + entries)
        if not hashes or hashes[-1] not in ("", state_hash):  # another run has been written there
            return {}
        varied = []
        for variation in reversed(json.loads(heading)["vary"]):  # the last key changes fastest
            run, choice = divmod(run, len(variation["values"]))
            varied.append((variation["key"], _read_value(variation["key"], variation["values"][choice])))
    except (OSError, ValueError, LookupError, TypeError, ZeroDivisionError):
        return {}
    return dict(reversed(varied))


def _read_value(key: str, text: str) -> Any:
    """Python 3.10 cannot read TOML, but the core's differs from JSON only in its keys, inf and nan."""
    as_json = _TEXT_KEY_OR_WORD.sub(lambda m: f'"{m[1]}": ' if m[1] else _WORDS_IN_JSON.get(m[0], m[0]), text)
    try:
        value = json.loads(as_json)
    except ValueError:
        return text  # the command takes words without quotes
    return int(value) if key == "mesh" and isinstance(value, str) else value  # a mesh's place is kept as text
