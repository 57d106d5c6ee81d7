"""The `wiki` program. What can be answered without loading the command line library is."""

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

    from wikiagent import cli

    sys.exit(cli.main(arguments))


if __name__ == "__main__":
    main()
