"""Runs a test's function, or a shell's line, in a process of its own."""

import multiprocessing
import shutil
import subprocess
import sys

import pytest

# Forking is far quicker, but safe only on Linux.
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


def output_in(shell, line, stdin=b""):
    """Return what a line prints in "powershell", or else in the system's own shell."""
    if shell != "powershell":
        return subprocess.check_output(line, shell=True, input=stdin)
    if not shutil.which("pwsh"):
        pytest.skip("needs PowerShell 7")
    # Under Wine, PowerShell does nothing unless it has a console, and this gives it a hidden one.
    words = ["pwsh", "-NoProfile", "-Command", line]
    return subprocess.check_output(words, input=stdin, creationflags=subprocess.CREATE_NO_WINDOW)
