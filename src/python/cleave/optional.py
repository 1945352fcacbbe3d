"""Packages that only some calls need."""

import importlib
from typing import Any


def require(package: str, purpose: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(f"{purpose} needs {package}. Run: pip install {package}", name=package) from None
