"""Asks a person at a terminal for a key press or a few words."""

from collections.abc import Mapping

import typer

from wikiagent.cli.terminal import Part, Terminal, bold, dim


def choose(out: Terminal, choices: Mapping[str, str]) -> str:
    """Show what each key does, and return the one that is pressed. The end of input is `q`."""
    parts: list[Part] = []
    for key, meaning in choices.items():
        parts += [bold(f"[{key}]"), dim(f" {meaning}  ")]
    out.line(*parts)
    try:
        while (key := typer.getchar().lower() or "q") not in choices:
            pass
    except EOFError:
        return "q"
    return key


def ask(question: str, default: str = "") -> str:
    try:
        return input(f"{question} [{default}]: " if default else f"{question}: ").strip() or default
    except EOFError:
        return default
