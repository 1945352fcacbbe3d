"""Ends the runs of daemon threads before the interpreter ends. It would kill them inside the core, which aborts."""

import atexit
import threading
import time

_callers: list[threading.Thread] = []  # an entry for each call of the core that is under way
_closer: list[threading.Thread] = []  # the thread that is ending the interpreter, once there is one


def enter() -> None:
    _callers.append(threading.current_thread())
    try:
        leave_if_closing()
    except SystemExit:
        leave()
        raise


def leave() -> None:
    _callers.remove(threading.current_thread())


def leave_if_closing() -> None:
    if _closer and threading.current_thread() not in _closer:
        raise SystemExit


@atexit.register
def _wait_for_callers() -> None:
    _closer.append(threading.current_thread())
    while any(thread.is_alive() and thread not in _closer for thread in _callers.copy()):
        time.sleep(0.01)
