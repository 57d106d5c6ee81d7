"""The `wiki` program. It answers `--version` and hooks itself, and hands the rest to `cli`."""

import atexit
import gc
import os
import sys
from itertools import pairwise

# These begin with a look at the vault that needs no lock.
_READING = (
    "search", "query", "show", "status", "log", "lint", "current", "history", "conflicts", "ingest",
    "reconcile", "timeline", "gaps",
)  # fmt: skip


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        from wikiagent import __version__

        print(f"wiki {__version__}")
        return
    # Nearly all that a command allocates lives until it ends, so looking for garbage seldom pays.
    gc.set_threshold(200_000, 20, 20)
    codes: list[int] = []
    atexit.register(_exit_at_once, codes)
    codes.append(_run(arguments))
    sys.exit(codes[0])


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from wikiagent.agents.hooks import run_hook

        run_hook(arguments[1:])
        return 0
    waits_for_input = any(word == "-" or word.startswith("--batch") for word in arguments)
    if "".join(arguments[:1]) in _READING and not waits_for_input:
        from wikiagent import listing

        listing.begin(lambda: _likely_vault(arguments))
    from wikiagent import cli

    return cli.main(arguments)


def _likely_vault(arguments: list[str]) -> str:
    """Guess the vault without the imports of `locate`. A wrong guess only costs time."""
    options = dict(pairwise(arguments))
    if named := options.get("--vault") or os.environ.get("WIKI_VAULT"):
        return os.path.realpath(os.path.expanduser(named))
    if os.path.isfile("wiki.toml") or os.path.isdir("wiki"):
        return os.getcwd()
    from wikiagent.vault.locate import locate

    return str(locate(None))


def _exit_at_once(codes: list[int]) -> None:
    """End the process, as the last exit handler. The system frees memory faster than Python."""
    for code in codes:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(code)


if __name__ == "__main__":
    main()
