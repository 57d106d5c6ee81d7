"""Runs a test's function in a process of its own: forked on Linux, for speed, else started anew."""

import multiprocessing
import sys

import pytest

context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
may_fork = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def exit_code(function, *arguments, seconds=120):
    """Return the exit code of a process that calls `function`, or None if it does not end."""
    process = context.Process(target=function, args=arguments)
    process.start()
    try:
        process.join(seconds)
        return process.exitcode
    finally:
        process.kill()
        process.join()
