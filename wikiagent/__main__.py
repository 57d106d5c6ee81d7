"""The `wiki` program. What can be answered without loading the command line library is."""

import gc
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        from wikiagent import __version__

        print(f"wiki {__version__}")
        return
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from wikiagent.agents.hooks import run_hook

        run_hook(arguments[1:])
        return

    # Nearly all that a command allocates lives until it ends, so looking for garbage seldom pays.
    gc.set_threshold(200_000, 20, 20)
    from wikiagent import cli

    code = cli.main(arguments)
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
