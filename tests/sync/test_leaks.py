"""A marker is planted in restricted pages, and every command and tool is run as a denied actor.

The matrix is written last, so the index and the log were made while nothing was secret.
"""

import asyncio
import json
import shlex

import pytest

from wikiagent.cli.commands import COMMANDS
from wikiagent.operations.export import FORMATS
from wikiagent.operations.export.publication import OPTIONAL

MARKER = "Zanzibarq"
DECOY = "Timbuktuq"
MATRIX = """
[access.ola]
write = ["**"]

[access.bot]
write = ["**", "!wiki/hr/**", "!scope:hr"]
"""
EVERYTHING = ",".join(OPTIONAL)

# SECRET is the id of a restricted claim, OPEN and RIVAL those of two in conflict.
USES = {
    "status": [""],
    "log": ["--limit 0", "--verb save", "--by ola"],
    "show": [
        "Payroll", "Backups", "Postgres", "Pay", "Salaries", "index", "wiki/log.md", "current",
        "review", "wiki/index.md", "wiki/current.md", MARKER, f"'Payroll {MARKER}'",
    ],
    "search": [
        "payroll", "Postgres", "bonus", "salaries --type source", "zanzib", MARKER,
        "--batch PAYROLL",
    ],
    "query": [
        "'What is the bonus?'", "'Where does Postgres keep payroll?'", "backups", "pay/bonus",
        "'bonus' --scope hr", "payroll --save --dry-run", "Postgres --save", MARKER,
    ],
    "current": ["", "pay/bonus", "pay/bonus --scope hr", "pay/code", "pay", "pay/vault", "*/*"],
    "history": ["pay/bonus", "pay/code", "pay/vault", "backup/time"],
    "timeline": ["Postgres", "payroll", "pay/bonus"],
    "conflicts": [""],
    "gaps": ["--limit 0"],
    "proposals": [""],
    "graph": [
        "", "Backups --depth 3", "--format mermaid", "--format graphml", "Payroll",
        "--claim SECRET",
    ],
    "lint": ["--all --strict --suggest", "--format github", "--fix --dry-run", "--fix"],
    "doctor": [""],
    "export": [
        *(f"{format} --out {format} --include {EVERYTHING}" for format in FORMATS),
        "markdown --out OWNERS --check",
    ],
    "gather": ["Postgres --dry-run", "bonus", "payroll", "salaries --dry-run"],
    "ingest": [
        "SALARIES", "PAYROLL", "PAYROLL --dry-run", "TEXT --brief", "news.md --brief",
        "news.md --dry-run", "news.md", "", "HR",
    ],
    "reconcile": [
        "--limit 100", "News", "Salaries", "Postgres", "--question 'Where is the payroll?'",
        "--question 'What is the code for the bonus?'", "--scope hr", f"--question {MARKER}",
    ],
    "apply": ["plan.json --dry-run", "plan.json"],
    "save": [
        "More. --to Backups --dry-run", "More. --to Postgres --dry-run", "More. --to Postgres",
        "More. --to Payroll", "x --to wiki/hr/New", "--file PAYROLL --to Copy --dry-run",
    ],
    "claim": [
        "pay/bonus 1 --scope hr", "pay/bonus 1", "pay/bonuses 1", "pay/code 2 --dry-run",
        "pay/code 3", "pay/vault 4", "a/b c --source PAYROLL --quote nothing",
        "a/b c --source Salaries --quote nothing", "pay/bonus 2 --supersedes SECRET",
        "a/c d --depends-on SECRET",
    ],
    "resolve": [
        "pay/bonus --scope hr --keep SECRET --reason r", "pay/code --keep nothing --reason r",
        "backup/time --keep OPEN --reason r",
    ],
    "supersede": ["Payroll Backups", "Backups Postgres --dry-run"],
    "contradict": ["Payroll Backups", "Backups Postgres --dry-run"],
    "accept": ["SECRET", "--all --dry-run"],
    "reject": ["SECRET", "--all"],
    "retract": ["SECRET --unknown", "RIVAL --unknown --dry-run"],
    "mv": ["Backups Old --dry-run", "Postgres Database --dry-run", "Payroll Pay", "Backups Old"],
    "merge": ["Backups Postgres --dry-run", "Postgres Backups --dry-run", "Payroll Backups"],
    "remove": ["Backups --dry-run", "Postgres --dry-run", "Postgres --purge --dry-run", "Salaries"],
    "undo": ["--dry-run", "SAVED --dry-run", "SAVED", "LAST --dry-run"],
    "wrap": ["--file news.md --dry-run", "--file news.md", "--file PAYROLL --dry-run"],
    "handoff": ["", "1"],
    "remember": ["", "editor Vim", "editor --forget"],
    "hook": ["digest"],
    "init": ["--dry-run", ""],
    "install": ["--dry-run"],
    "uninstall": ["--dry-run"],
    "sync": ["--dry-run", ""],
}  # fmt: skip
NOT_RUN = {
    "mcp": "its tools are called below",
    "merge-driver": "it merges three files that git names, and opens no vault",
    "prove": "it works in a scratch vault of its own",
    "embed": "it needs a model, and prints only counts",
}
TOOL_USES = {
    "query": [{"question": "Postgres payroll"}, {"question": "bonus", "scope": "hr"}],
    "search": [{"text": "payroll"}, {"text": "Postgres salaries"}],
    "show": [{"page": page} for page in ("Payroll", "Backups", "Postgres", "wiki/log.md")],
    "status": [{}],
    "current": [{"key": "pay/bonus", "scope": "hr"}, {"key": "pay/code"}, {"key": "pay"}],
    "history": [{"key": "pay/bonus"}, {"key": "pay/code"}],
    "timeline": [{"subject": "Postgres"}, {"subject": "pay/bonus"}],
    "conflicts": [{}],
    "gaps": [{"limit": 0}],
    "compare": [{"pattern": "pay/*"}, {"pattern": "*/*", "scope": "hr"}],
    "lint": [{}],
    "memories": [{}],
    "claim": [{"key": "pay/code", "value": "1"}, {"key": "a", "value": "b", "source": "Salaries"}],
    "resolve": [{"key": "pay/bonus", "keep": "nothing", "reason": "r", "scope": "hr"}],
    "save": [{"text": "More.", "to": "Postgres"}, {"text": "More.", "to": "Payroll"}],
    "ingest": [{"text": "Postgres now holds the payroll of every office.", "title": "Salaries"}],
    "reconcile": [{"limit": 100}, {"question": "Where is the payroll?"}, {"source": "Salaries"}],
    "judge": [{"verdicts": [{"item": "nothing", "other": "none", "verdict": "replaces"}]}],
    "apply": [{"plan": {"source": "Salaries", "summary": "Pay."}}],
    "remember": [{"key": "editor", "text": "Vim"}],
}  # fmt: skip


@pytest.fixture
def planted(clones, tmp_path):
    """The vault, and what the capitals in `USES` stand for."""
    (wiki,) = clones(1)
    salaries = tmp_path / "salaries.md"
    salaries.write_text(
        f"# Salaries {MARKER}\n\nPostgres keeps the payroll of {MARKER} in its own schema.\n\n"
        f"The code for the bonus is {MARKER} until June.\n"
    )
    wiki.json("save", "A database.", "--to", "Postgres", "--type", "entity")
    source = wiki.json("ingest", salaries)["sources"][0]
    wiki.write(source["page"], wiki.read(source["page"]).replace("---\n", "---\nscope: hr\n", 1))
    assert MARKER in wiki.read("wiki/entities/Postgres.md")
    saved = wiki.json(
        "save", f"The payroll is {MARKER}. See [[Backups]], [[Postgres]] and [[{MARKER} gap]].",
        "--to", f"wiki/hr/Payroll {MARKER}", "--summary", f"About {MARKER}", "--tag", MARKER,
    )  # fmt: skip
    wiki.json("save", f"Nightly, for [[Postgres]] and [[Payroll {MARKER}]].", "--to", "Backups")
    secret = wiki.json("claim", "pay/bonus", MARKER, "--scope", "hr", "--reason", MARKER)
    wiki.json("claim", "pay/bonus", f"{MARKER} twice", "--scope", "hr")
    wiki.json("claim", f"pay/{MARKER}", "yes", "--scope", "hr", "--proposed")
    wiki.json("claim", "pay/code", MARKER, "--source", source["page"], "--quote", f"is {MARKER}")
    wiki.json("claim", "pay/vault", MARKER, "--about", saved["path"])
    ours, rival = (wiki.json("claim", "backup/time", time) for time in ("02:00", "04:00"))
    wiki.json("remember", "editor", MARKER)
    wiki.json("wrap", "--file", "-", stdin=f"Worked on {MARKER}.")
    wiki.json("export", "markdown", "--out", tmp_path / "owners")
    last = wiki.json("save", "Weekly too.", "--to", "Backups")
    wiki.write("wiki.toml", wiki.read("wiki.toml") + MATRIX)

    with open("news.md", "w") as news:
        news.write("# News\n\nPostgres now holds the payroll and the bonus of every office.\n")
    with open("plan.json", "w") as plan:
        json.dump({"source": "Salaries", "summary": "Pay."}, plan)
    return wiki, {
        "SECRET": secret["id"],
        "OPEN": ours["id"],
        "RIVAL": rival["id"],
        "SAVED": saved["op"],
        "LAST": last["op"],
        "SALARIES": salaries,
        "PAYROLL": wiki.root / saved["path"],
        "TEXT": wiki.root / source["text"],
        "HR": wiki.root / "wiki/hr",
        "OWNERS": tmp_path / "owners",
    }


def has_marker(text):
    return MARKER.lower() in text.lower()


def test_every_command_is_covered():
    assert {*USES, *NOT_RUN} == set(COMMANDS)


def test_no_command_shows_the_marker_to_a_denied_actor(planted, tmp_path):
    wiki, names = planted

    def output(command, use, *more):
        arguments = [str(names.get(word, word)) for word in shlex.split(use)]
        result = wiki(command, *arguments, "--actor", "bot", *more)
        text = result.out + result.err
        assert "--help`" not in text, f"{command} {use} was not understood: {text}"
        # Repeating a path that the actor gave tells it nothing.
        return text.replace(str(names["PAYROLL"]), "")

    leaks = []
    for command, uses in USES.items():
        for use in uses:
            for more in ([], ["--json"]) if use == uses[0] else (["--json"],):
                text = output(command, use, *more)
                if MARKER in use:
                    # It must fare as a word that is nowhere does.
                    unknown = output(command, use.replace(MARKER, DECOY), *more)
                    leaked = text.lower() != unknown.lower().replace(DECOY.lower(), MARKER.lower())
                else:
                    leaked = has_marker(text)
                leaks += [f"wiki {command} {use} {more}:\n{text[:1500]}"] * leaked
    for format in FORMATS:
        files = [file for file in tmp_path.cwd().joinpath(format).rglob("*") if file.is_file()]
        assert files
        leaks += [str(f) for f in files if has_marker(f.name + f.read_text("utf-8"))]
    assert not leaks, "\n\n".join(leaks)
    # What the actor was not shown, it has not destroyed.
    assert MARKER in wiki.read("wiki/entities/Postgres.md")


def test_the_owner_does_see_it(planted):
    wiki, _ = planted
    plain = ("log", "conflicts", "graph", "lint", "remember", "handoff", "proposals")
    wiki.json("ingest", "news.md", "--scope", "hr")
    for use in ("show Postgres", "search payroll", "query bonus", "reconcile News", *plain):
        assert has_marker(wiki(*use.split(), "--json").out), use


def test_shared_files_drop_it_at_the_next_write(planted):
    wiki, _ = planted
    log = wiki.read("wiki/log.md")
    wiki.json("save", "More.", "--to", f"Payroll {MARKER}")
    wiki.json("claim", "pay/other", MARKER, "--scope", "hr")
    for name in ("index", "current", "review"):
        assert not has_marker(wiki.read(f"wiki/{name}.md")), name
    wiki.json("remove", f"Payroll {MARKER}")
    assert not has_marker(wiki.read("wiki/log.md").removeprefix(log))


def test_no_tool_shows_the_marker_to_a_denied_actor(planted):
    mcp = pytest.importorskip("mcp")
    from wikiagent.agents.mcp import server

    async def outputs(actor):
        async with mcp.Client(server(planted[0].root, actor)) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == set(TOOL_USES)
            return {
                f"{name} {use}": (await client.call_tool(name, use)).model_dump_json()
                for name, uses in TOOL_USES.items()
                for use in uses
            }

    assert {
        use: text for use, text in asyncio.run(outputs("bot")).items() if has_marker(text)
    } == {}
    assert sum(map(has_marker, asyncio.run(outputs("ola")).values())) > 10
