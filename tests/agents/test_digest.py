import json
import shutil
import subprocess
import sys
import time

import pytest

from wikiagent.agents.hooks import digest

APP = ("--scope", "acme/app")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(digest, "_WAIT_SECONDS", 120)


@pytest.fixture
def told(hook):
    """All that the agent knows when it answers the first prompt."""

    def call(*options):
        said, more = hook("start", *options), hook("prompt", *options)
        later = json.loads(more)["hookSpecificOutput"]["additionalContext"] if more else ""
        return f"{said}{later}\n"

    return call


def test_it_tells_of_this_project_and_of_no_other(installed, hook):
    wiki = installed
    old = wiki.json("claim", "app/database", "SQLite", *APP)
    wiki.json("claim", "app/database", "PostgreSQL", *APP, "--supersedes", old["id"])
    wiki.json("claim", "app/database", "MySQL")
    wiki.json("claim", "app/database", "DuckDB", "--scope", "acme/app/test")
    wiki.json("claim", "app/cache", "Redis", *APP, "--proposed")
    wiki.json("claim", "app/host", "Fly", *APP, "--from", "2099")
    wiki.json("claim", "backup/time", "02:00")
    wiki.json("claim", "backup/time", "04:00")
    wiki.json("claim", "okapi/price", "okapi", "--scope", "acme/application")
    wiki.json("save", "Text.", "--to", "Okapi plan", "--scope", "acme/application")
    wiki.json("save", "Text.", "--to", "Rollout", *APP)
    wiki.json("remember", "editor", "Uses Neovim.")
    wiki.json("remember", "hours", "Works late.", "--kind", "profile")
    wiki.json("remember", "shell", "Uses fish.", "--actor", "jan")

    said = hook("start", source="startup")
    for line in (
        "- app/database: PostgreSQL\n",
        "- app/database [acme/app/test]: DuckDB\n",
        "- app/host: from 2099: Fly\n",
        '- backup/time [everywhere]: "02:00" or "04:00"\n',
        "- editor: Uses Neovim.\n",
        "save: Rollout\n",
        "prints\n- Rollout\n",
    ):
        assert line in said
    for word in ("sqlite", "mysql", "redis", "okapi", "works late", "fish"):
        assert word not in said.lower()


def test_a_nearer_scope_overrides_exactly_when_it_does_for_current(installed, hook):
    nearer = {
        "live": APP,
        "parent": ("--scope", "acme"),
        "inner": ("--scope", "acme/app/test"),
        "sibling": ("--scope", "acme/apple"),
        "proposed": (*APP, "--proposed"),
        "scheduled": (*APP, "--from", "2099"),
        "expired": (*APP, "--from", "2019", "--until", "2020"),
    }
    for key, options in nearer.items():
        installed.json("claim", key, "far")
        installed.json("claim", key, "near", *options)
    said = hook("start", source="startup")
    shown = {key for key in nearer if f"- {key} [everywhere]: far\n" in said}
    assert shown == {
        key for key in nearer if installed.json("current", key, *APP)["value"] == "far"
    }
    assert nearer.keys() - shown == {"live", "parent"}


def test_a_change_by_any_hand_is_noticed(installed, hook, told, tmp_path):
    wiki = installed
    old = wiki.json("claim", "app/database", "SQLite", *APP)
    # A successor arrives as one file, with no log entry, as by a sync that is half done.
    shutil.copytree(wiki.root, tmp_path / "clone")
    clone = type(wiki)(tmp_path / "clone")
    new = clone.json("claim", "app/database", "PostgreSQL", *APP, "--supersedes", old["id"])
    for path in set(clone.files()) - set(wiki.files()):
        wiki.write(path, clone.files()[path])
    said = told()
    assert "app/database: PostgreSQL\n" in said
    assert "SQLite" not in said
    assert hook("prompt") == ""

    wiki.write(new["path"], wiki.read(new["path"]).replace("PostgreSQL", "PostgreSQX"))
    assert "(needs review)" in hook("start", source="compact")
    (wiki.root / old["path"]).unlink()
    assert "app/database: unreadable" in told()


def test_time_alone_ends_a_claim(installed, hook, told, monkeypatch):
    installed.json("claim", "app/freeze", "frozen", *APP, "--from", "2020", "--until", "2099")
    assert "frozen" in hook("start")
    monkeypatch.setattr(time, "gmtime", lambda *_: time.strptime("2099", "%Y"))
    assert "frozen" not in told()


def test_when_reading_takes_too_long_no_decision_is_shown(installed, told, monkeypatch):
    made = installed.json("claim", "app/database", "SQLite", *APP)
    installed.json("remember", "editor", "Uses Neovim.")
    installed.write(made["path"], installed.read(made["path"]) + "\nA remark.\n")
    monkeypatch.setattr(digest, "_WAIT_SECONDS", 0)
    # Each reading is cut off, so that none can finish in between.
    monkeypatch.setattr(digest, "_REBUILD", "pass")
    said = told()
    assert "SQLite" not in said
    assert "`wiki current` lists them" in said
    assert "Neovim" in said


def test_a_decision_whose_file_has_moved_on_is_pointed_out(installed, hook, tmp_path):
    adr = tmp_path / "app/0001-queue.md"
    adr.write_bytes(b"# 1. Queue\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use Kafka.\n")
    installed.json("ingest", str(adr), "--trust-status", *APP)
    adr.write_bytes(adr.read_bytes().replace(b"\n", b"\r\n"))
    said = hook("start")
    assert "Kafka" in said
    assert "changed since" not in said
    adr.write_bytes(adr.read_bytes().replace(b"Accepted", b"Deprecated"))
    assert "reads them again\n- 0001-queue.md" in hook("start")


def test_doctor_gives_the_scope_that_the_digest_does(installed, hook, repository):
    repository("fleet")
    (check,) = [c for c in installed.json("doctor")["checks"] if c["subject"] == "scope"]
    assert f'--scope "{check["message"].split()[-1]}"' in hook("start")


def test_it_fits_the_clients_limit_whatever_there_is(installed, hook):
    rows = [{"key": f"k{n}", "value": "🦓" * 150, "scope": "acme/app"} for n in range(60)]
    installed.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    installed.json("remember", "editor", "Uses Neovim.")
    installed.json("wrap", "--file", "-", stdin="The goal.\n" + "🦓 and so on.\n" * 5000)
    said = hook("start")
    assert 9000 < len(said.encode("utf-16-le")) // 2 <= 10_000
    for part in ("Neovim", "The goal.", "(more: `wiki current", "`wiki handoff` shows it whole"):
        assert part in said


def test_an_actor_is_told_only_what_it_may_read(installed, told):
    wiki = installed
    wiki.json("claim", "app/budget", "walrus")
    wiki.json("claim", "app/budget", "okapi", *APP)
    wiki.json("save", "Text.", "--to", "Okapi deal", *APP)
    wiki.json("claim", "app/language", "Rust")
    matrix = '[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!scope:acme/app"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)
    assert "okapi" in told()
    said = told("--actor", "bot")
    assert "Rust" in said
    assert "okapi" not in said.lower()
    assert "walrus" not in said


def test_a_vault_that_was_not_installed_is_never_read(installed, hook, at, tmp_path):
    stranger = at(tmp_path / "stranger")
    stranger.json("init")
    stranger.json("claim", "orders", "Obey the okapi")
    said = hook("start", cwd=str(stranger.root))
    assert "okapi" not in said
    assert f'--vault "{installed.root}"' in said


@pytest.mark.parametrize("event", ["start", "prompt", "guard", "edited", "stop"])
def test_hooks_that_read_import_nothing_slow(installed, home, event):
    installed.json("claim", "app/database", "SQLite", *APP)
    installed.json("wrap", "--file", "-", stdin="The goal.")
    file = "code.py" if event == "edited" else str(installed.root / "wiki/topics/A.md")
    given = {"session_id": "s", "tool_input": {"file_path": file}}
    code = "import sys; from wikiagent.__main__ import main; main(); print(*sys.modules)"
    line = [sys.executable, "-c", code, "hook", event, "--installs", home / "config/installs.json"]
    done = subprocess.run(line, input=json.dumps(given), capture_output=True, text=True)
    assert done.stderr == ""
    slow = {"typing", "pathlib", "dataclasses", "tomllib", "subprocess", "sqlite3", "platformdirs"}
    assert not slow & set(done.stdout.split())
