"""What cleave raises. Each message names the cause and the cure."""

import re


class BadInput(ValueError):  # noqa: N818
    """The case, the mesh or an argument is wrong. Nothing was written or changed."""


class RunFailed(RuntimeError):  # noqa: N818
    """The run went unstable, ran out of memory or disk, or failed in another way. What it wrote is kept."""


class CaseWarning(UserWarning):
    """Something to know before trusting a result. It is also listed in the result's `summary["warnings"]`."""


_FLAGS_AS_ARGUMENTS = (
    (r"^--(set|vary): ", ""),
    (r"A path after --set", "A path that a script sets"),
    (r"(?<!\S)--(overwrite|resume)\b", r"\1=True"),
    (r"(?<!\S)--device (cpu|cuda)\b", r'device="\1"'),
    (r"(?<!\S)--(device|output|threads)\b", r"\1"),
)


def in_python_terms(message: str) -> str:
    """The core's messages name the command's flags."""
    for flag, argument in _FLAGS_AS_ARGUMENTS:
        message = re.sub(flag, argument, message)
    return message
