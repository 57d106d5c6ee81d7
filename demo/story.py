"""`make demo`: builds the example vault in a scratch folder, then asks it some questions."""

import io
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from wikiagent import cli

HERE = Path(__file__).resolve().parent

ABOUT = """\
Everything in this vault is fiction: Skerrow, its people and its floods are invented.

It shows what `wiki` makes of eight sources. Start at [[Tidewatch]], then see [[current]] for what
holds now, [[review]] for what waits for a person, and [[What to do next]]."""
OPEN_QUESTION = """\
Would a phone call at night do more good than a lower threshold? [[Bram Teller]] sleeps through a
text, however early it comes, and a lower threshold feeds [[Alert fatigue]].

Next: ask [[Pennant Mobile]] what automated calls would cost."""
CHECKLIST = """\
What I do before a spring tide.

- Look at the pressure forecast for a [[Storm surge]].
- See that the [[Collector]] has a reading from all four gauges.
- Read [[Night warnings]] again before the trustees meet."""
SEE_ALSO = """\
- [[Why was the flood alert of 7 April late]]
- [[Spring tide checklist]]
- [[About this vault]]"""
HANDOFF = """\
## Goal
Make sure that no alert is late again.

## State
The backup runs at a lower disk priority. Its start time is still disputed.

## Next steps
- Read the server's timer, and resolve `backup/time`.
- Replace the file copy with a PostgreSQL dump, and record that as `backup/method`.
"""


def use_home(home: Path) -> None:
    """Keeps the demo out of the real home folder, and its paths out of the vault."""
    for name in [name for name in os.environ if name.startswith(("WIKI_", "XDG_", "CLAUDE"))]:
        del os.environ[name]
    os.environ.update(HOME=str(home), USERPROFILE=str(home), WIKI_ACTOR="idris")
    shutil.copytree(HERE / "sources", home / "tidewatch")
    os.chdir(home / "tidewatch")


def build(vault: Path, on_day: Callable[[str], object] = lambda day: None) -> None:
    """Does what a user and an agent would have done. The plans stand in for the agent."""

    def wiki(command: str, *arguments: object) -> dict[str, Any]:
        with redirect_stdout(io.StringIO()) as out:
            code = cli.main([command, *map(str, arguments), "--vault", str(vault), "--json"])
        if code:
            raise SystemExit(f"wiki {command} failed: {out.getvalue()}")
        return json.loads(out.getvalue())

    def add(name: str, *options: str) -> str:
        on_day(name[:10])
        plan = (HERE / "plans" / name).with_suffix(".json")
        wiki("ingest", name, "--brief", *options)
        wiki("apply", plan)
        return json.loads(plan.read_text(encoding="utf-8"))["source"]

    def decide(key: str, value: str, source: str, quote: str, *options: str) -> None:
        wiki("claim", key, value, "--decision", "--source", source, "--quote", quote, *options)

    on_day("2026-01-12")
    wiki("init")
    source = add("2026-01-12-kick-off.md")
    [sqlite] = [claim["id"] for claim in wiki("current", "tidewatch/database")["claims"]]
    quote = "backups are a plain file copy to the office NAS"
    decide("backup/method", "file copy", source, quote, "--depends-on", sqlite)
    add("2026-02-03-runbook.rst")
    add("2026-02-20-gauge-survey.csv", "--title", "Gauge survey")
    source = add("2026-03-04-architecture-review.md")
    why = ("--reason", "Three writers need row-level locking.", "--about", "Tidewatch")
    quote = "Replace SQLite with PostgreSQL."
    decide("tidewatch/database", "PostgreSQL", source, quote, "--supersedes", sqlite, *why)
    quote = "The gauge there will report every 20 seconds"
    decide("gauge/interval", "20 seconds", source, quote, "--scope", "north-breakwater")
    add("2026-03-18-storm-surges.html")
    add("2026-04-09-incident-review.md")
    source = add("2026-04-15-threshold.eml")
    quote = "I propose lowering the alert threshold to 4.0 metres above chart datum"
    decide("alert/threshold", "4.0 metres", source, quote, "--proposed")
    add("2026-04-22-traders.vtt")
    wiki("query", "Why was the flood alert of 7 April late?", "--save")
    wiki("save", OPEN_QUESTION, "--to", "Night warnings", "--type", "research")
    wiki("save", CHECKLIST, "--to", "Spring tide checklist", "--type", "personal")
    wiki("save", ABOUT, "--to", "About this vault", "--type", "meta")
    wiki("save", SEE_ALSO, "--to", "Tidewatch", "--section", "See also")
    todo = ["`wiki gaps` listed these on 22 April 2026.\n"]
    for gap in wiki("gaps")["gaps"]:
        name = f"[[{Path(gap['path']).stem}]]" if gap["path"] else gap["title"]
        todo += [f"- {name} is {gap['kind']}. {gap['why']}.", *(f"  - {new}" for new in gap["new"])]
    wiki("save", "\n".join(todo), "--to", "What to do next", "--type", "meta")
    Path("../handoff.md").write_text(HANDOFF, encoding="utf-8")
    wiki("wrap", "--file", "../handoff.md")


def show(story: str, *command: str) -> None:
    print(f"\n# {story}\n$ wiki {shlex.join(command)}", flush=True)
    if cli.main(list(command)) > 1:
        raise SystemExit(1)


def main() -> None:
    home = Path(tempfile.mkdtemp(prefix="wiki-demo-"))
    use_home(home)
    print("A made-up harbour builds a flood warning service. Reading its eight sources...")
    os.environ["WIKI_VAULT"] = str(home / "plain")
    with redirect_stdout(io.StringIO()):
        cli.main(["init", str(home / "plain")])
        cli.main(["ingest", "."])
    database, backup = "Which database do we use?", "What time does the backup start?"
    show("Plain files, no claim: the latest statement leads.", "query", database, "--limit", "2")
    show("Two files give two times, and neither wins.", "query", backup, "--limit", "2")
    print("\nNow an agent works the same sources in, and records what was decided...")
    build(home / "vault")
    os.environ["WIKI_VAULT"] = str(home / "vault")
    show("Known bytes change nothing.", "ingest", "2026-02-03-runbook.rst")
    show("An answer cites its sources.", "query", "What is a storm surge?", "--limit", "2")
    show("Ask about the old choice, get the new one.", "query", "Do we use SQLite?", "--limit", "2")
    show("Two sources disagree, and neither wins.", "current", "backup/time")
    show("A decision that rested on SQLite needs a second look.", "current", "backup/method")
    show("One gauge has its own rule, which is no conflict.", "current", "gauge/interval")
    show("Nothing is damaged; the rest needs a person.", "lint")
    show("Where things stand.", "status")
    print(f"\nOpen {home / 'vault'} in Obsidian, or delete {home}.")


if __name__ == "__main__":
    main()
