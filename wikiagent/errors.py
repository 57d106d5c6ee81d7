"""The failures that a user is told about. Each message names the cause and the next step."""

import errno
import os

from wikiagent.windows import LONGEST_PATH


class WikiError(Exception):
    """Bad usage or input. Nothing was written."""

    exit_code = 2

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(WikiError):
    """The request was sound, but a guard stopped it. Nothing was written."""

    exit_code = 3


def missing_extra(extra: str, purpose: str) -> WikiError:
    """Return the error for a feature whose optional packages are absent."""
    import re
    import sys
    from importlib.metadata import requires
    from importlib.util import find_spec

    from wikiagent.command_line import command_line

    # Naming the packages, not `wikiagent[extra]`, cannot fetch a stranger's project of our name.
    marker = re.compile(rf"extra == ['\"]{extra}['\"]")
    wanted = [r.partition(";")[0].strip() for r in requires("wikiagent") or [] if marker.search(r)]
    pip = [sys.executable, "-m", "pip", "install"]
    if find_spec("pip") is None:
        pip = ["uv", "pip", "install", "--python", sys.executable]
    return WikiError(
        "missing-extra",
        f"{purpose} needs the '{extra}' extra. Install it with: {command_line([*pip, *wanted])}",
    )


_ADVICE = {
    errno.ENOSPC: "Free some space and try again.",
    errno.EDQUOT: "Free some space and try again.",
    errno.EROFS: "The vault is on a read-only disk; only reading commands work there.",
    errno.EACCES: "Check its permissions.",
    errno.EPERM: "Check its permissions.",
    errno.EXDEV: (
        "That folder is mounted apart from the vault, as an agent's sandbox does with one that it "
        "protects. If so, `wiki install` in a terminal of your own offers the setting for it."
    ),
}
# What Claude Code and Codex set for a command in their sandboxes.
_IN_SANDBOX = ("SANDBOX_RUNTIME", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED")
_SANDBOX_ADVICE = (
    "This ran in an agent's sandbox, which may not write there. The user can run `wiki doctor` in "
    "a terminal of their own, which names the setting that lets it."
)


def explain_os_error(error: OSError) -> WikiError:
    """Return what the system refused as an error that names the file and the next step."""
    name = error.filename2 or error.filename
    advice = _ADVICE.get(error.errno or 0, "")
    refused = error.errno in (errno.EXDEV, errno.EROFS, errno.EACCES, errno.EPERM, errno.EBUSY)
    if os.name == "nt" and error.errno == errno.EACCES:
        advice = "Close it in any program that has it open, or else check its permissions."
    elif error.errno == errno.ENAMETOOLONG or (os.name == "nt" and len(str(name)) > LONGEST_PATH):
        advice = advice or "The path is too long. Use a shorter name, or a folder nearer the top."
    if refused and any(variable in os.environ for variable in _IN_SANDBOX):
        advice = _SANDBOX_ADVICE
    where = f"{name}: " if name else ""
    return WikiError("io", f"{where}{error.strerror or error}. {advice}".strip())
