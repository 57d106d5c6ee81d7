"""`wiki` with no arguments: says what to do next."""

import sys

from wikiagent.api import Wiki
from wikiagent.cli.terminal import Terminal, bold, plural
from wikiagent.errors import WikiError
from wikiagent.vault.settings import SETTINGS_FILE


def welcome() -> int:
    out = Terminal(sys.stdout)
    try:
        wiki = Wiki.open()
    except WikiError as error:
        if error.code != "no-vault":
            raise
        out.line("There is no vault here yet.")
        steps = [
            ("wiki init ~/wiki", "make one, or adopt an Obsidian vault"),
            ("wiki prove", "see what it promises, in a throw-away vault"),
        ]
    else:
        steps = _next_steps(out, wiki)
    out.line()
    out.table([(bold(c), why) for c, why in [*steps, ("wiki --help", "list the commands")]], 2)
    return 0


def _next_steps(out: Terminal, wiki: Wiki) -> list[tuple[str, str]]:
    if not (wiki.root / SETTINGS_FILE).exists():
        out.line(f"{wiki.root} holds Markdown, but is not a vault yet.")
        return [("wiki lint", "check it, changing nothing"), ("wiki init", "adopt it as it is")]
    status = wiki.status()
    pages = sum(status.pages.values())
    out.line(f"{wiki.root} has {plural(pages, 'page')}.")
    steps = [
        (status.conflicts, "wiki conflicts", f"settle {plural(status.conflicts, 'conflict')}"),
        (status.proposals, "wiki proposals", f"decide on {plural(status.proposals, 'proposal')}"),
        (status.reviews, "wiki proposals", f"look again at {plural(status.reviews, 'claim')}"),
        (status.pending, "wiki ingest", f"read {plural(len(status.pending), 'waiting source')}"),
        (pages, 'wiki query "QUESTION"', "get an answer with its sources"),
        (True, "wiki ingest PATH", "add files, a folder or a URL"),
        (not pages, "wiki install", "use the vault from Claude Code"),
    ]
    return [(command, why) for wanted, command, why in steps if wanted]
