"""Prints docs/commands.md, from the commands' own help."""

import sys

from wikiagent.cli.commands import COMMANDS, JOBS
from wikiagent.cli.parser import application

HEAD = """\
# Commands

Generated from `wiki COMMAND --help`. `wikiagent` is a second name for `wiki`, and
`wiki --install-completion` sets up tab completion for your shell.

Every command also takes these, after its name:

| Option | Meaning |
|---|---|
| `--vault DIR` | The vault to use. [Settings](settings.md#which-vault) has the default. |
| `--actor NAME` | Who is acting. By default `WIKI_ACTOR`, then git's user, then the login name. |
| `--json` | Print one JSON document. A failure is `{"error": {"code", "message"}}`. |

Where a command takes `--scope`, a `.` stands for the project of the working folder.

| Exit code | Meaning |
|---|---|
| 0 | Done. |
| 1 | Done, and something needs attention: lint errors, a failed source, a key not `current`. |
| 2 | Bad usage or input. Nothing was written. |
| 3 | Refused: a stale token, no permission, a held lock, a file edited meanwhile. Nothing was written. |
| 130 | Interrupted. What was finished is kept. |
"""  # noqa: E501


def reference() -> str:
    parser = application(COMMANDS)
    top = parser.make_context("wiki", [], resilient_parsing=True, terminal_width=96)
    parts = [HEAD]
    for job, names in JOBS.items():
        parts.append(f"## {job}\n")
        for name in names:
            command = parser.commands[name]
            command.params = command.params[:-3]
            command.add_help_option = False
            context = command.make_context(name, [], top, resilient_parsing=True)
            parts.append(f"### {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
