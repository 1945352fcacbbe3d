"""What cleave raises. Each message names the cause and the cure."""


class BadInput(ValueError):  # noqa: N818
    """The case, the mesh or an argument is wrong. Nothing was written or changed."""


class RunFailed(RuntimeError):  # noqa: N818
    """The run went unstable, ran out of memory or disk, or failed in another way. What it wrote is kept."""


class CaseWarning(UserWarning):
    """Something to know before trusting a result. It is also listed in the result's `summary["warnings"]`."""
