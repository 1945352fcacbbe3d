"""The `cleave` command."""

import os
import sys

from cleave import _core


def main() -> int:
    return _core.command([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
