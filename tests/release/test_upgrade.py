"""The first release, taken from git, sets a user up. The present code then takes over."""

import json
import os
import subprocess
from pathlib import Path


def test_what_the_release_set_up_and_wrote_goes_on_working(
    folder, release, program, home, monkeypatch
):
    # The release's own folders must be found again, so none is named.
    for name in ("WIKI_CACHE_DIR", "WIKI_STATE_DIR", "WIKI_CONFIG_DIR"):
        monkeypatch.delenv(name)
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "git@example.com:acme/app.git"], check=True)
    Path("Review.md").write_text("# Review\n\nReplace SQLite with PostgreSQL.\n")

    release("init", folder.root)
    release("install", "--vault", folder.root)
    release("ingest", "Review.md")
    old = release("claim", "app/database", "SQLite", "--decision", "--scope", ".")
    release("remember", "editor", "Uses Neovim.")
    release("wrap", "--file", "-", stdin="Finish the zebra.")
    assert release("search", "PostgreSQL")["results"]
    before_save = folder.files()
    release("save", "Restores take 40 minutes.", "--to", "Backups")
    after_save = folder.files()
    folders = user_folders(home)

    def hook(event, **given):
        installed = json.loads((home / ".claude/settings.json").read_text())["hooks"]
        handler = installed[event][0]["hooks"][0]
        given = json.dumps({"session_id": "s1", "cwd": os.getcwd()} | given)
        line = [handler["command"], *handler["args"]]
        done = subprocess.run(line, input=given, capture_output=True, encoding="utf-8")
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    started = hook("SessionStart", source="startup") + hook("UserPromptSubmit", prompt="Go on.")
    assert all(words in started for words in ("Finish the zebra.", "SQLite", "Neovim"))
    log = {"file_path": str(folder.root / "wiki/log.md"), "content": ""}
    assert "deny" in hook("PreToolUse", tool_name="Write", tool_input=log)
    # With no `--vault`, the release's record of the install has to lead to the vault.
    held = program("current", "app/database", "--scope", ".")
    assert (held["value"], held["token"]) == ("SQLite", old["token"])
    assert "40 minutes" in program("query", "How long do restores take?")["answer"]
    assert program("lint")["errors"] == 0
    assert folder.files() == after_save

    replace = ["--scope", ".", "--supersedes", old["id"], "--expect", old["token"]]
    quote = ["--source", "Review", "--quote", "Replace SQLite with PostgreSQL."]
    program("claim", "app/database", "PostgreSQL", *replace, *quote)
    assert program("current", "app/database", "--scope", ".")["value"] == "PostgreSQL"

    program("undo")
    assert but_log(folder.files()) == but_log(after_save)
    program("undo")
    assert but_log(folder.files()) == but_log(before_save)
    assert program("lint")["errors"] == 0
    assert user_folders(home) == folders

    program("uninstall")
    assert not [file for file in home.glob(".claude/**/*") if file.is_file()]


def but_log(files):
    return {path: data for path, data in files.items() if path != "wiki/log.md"}


def user_folders(home):
    return {path for path in home.rglob("wikiagent") if path.is_dir()}
