import json
import shutil
import subprocess

import pytest
from filelock import FileLock

from wikiagent.agents.hooks import EVENTS

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def row(type, content, **flags):
    return json.dumps({"type": type, "message": {"content": content}, **flags})


@pytest.fixture
def transcript(tmp_path):
    rows = [
        row("user", "<command-name>/model</command-name>"),
        row("user", "Hidden preamble.", isMeta=True),
        row("user", f"Port the okapi importer. Use {KEY} and DB_PASSWORD=tiger99."),
        row("assistant", [{"type": "tool_use", "name": "Bash"}]),
        row("user", [{"type": "tool_result", "tool_use_id": "1", "content": "Tool noise."}]),
        "not JSON",
        row("assistant", [{"type": "text", "text": "Half done, at postgres://a:sesame@db/x."}]),
    ]
    (tmp_path / "transcript.jsonl").write_text("\n".join(rows))
    return str(tmp_path / "transcript.jsonl")


def wrap(wiki, note, *more):
    return wiki.json("wrap", "--file", "-", *more, stdin=note)


def denial(hook, file, *options, **asked):
    said = hook("guard", *options, tool_name="Edit", tool_input={"file_path": str(file), **asked})
    return json.loads(said)["hookSpecificOutput"]["permissionDecisionReason"] if said else None


def test_a_handoff_waits_for_a_prompt_and_comes_once(installed, hook):
    hook("start", session_id="first")
    wrap(installed, "Finish the zebra.")
    hook("prompt", session_id="first")
    assert "zebra" not in hook("start", session_id="first", source="compact")
    assert "zebra" in hook("start", session_id="second", source="clear")
    assert "zebra" in hook("start", session_id="third", source="startup")
    hook("prompt", session_id="third")
    assert "zebra" not in hook("start", session_id="fourth", source="clear")
    assert installed.json("handoff")["text"].startswith("Finish the zebra.")


def test_a_handoff_follows_the_remote_and_the_actor(installed, hook, repository):
    wrap(installed, "Finish the zebra.")
    assert "zebra" not in hook("start", "--actor", "jan")
    repository("elsewhere/app", "git@gitlab.com:acme/app.git")
    assert "zebra" not in hook("start")
    repository("second clone", "https://ola:sesame@github.com/Acme/app/")
    said = hook("start")
    assert "zebra" in said
    assert "sesame" not in said


def test_a_handoff_arrives_after_the_git_name_changes(installed, hook, home, monkeypatch):
    monkeypatch.delenv("WIKI_ACTOR")
    (home / ".gitconfig").write_text("[user]\nname = Aleksandra Nowak\n")
    wrap(installed, "Finish the zebra.")
    assert "zebra" in hook("start")


def test_a_wrap_belongs_to_the_folder_where_the_conversation_began(
    installed, hook, tmp_path, monkeypatch
):
    (tmp_path / "thesis/data").mkdir(parents=True)
    hook("start", cwd=str(tmp_path / "thesis"))
    monkeypatch.chdir(tmp_path / "thesis/data")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    wrap(installed, "Finish the zebra.")
    assert "zebra" in hook("start", session_id="s2", cwd=str(tmp_path / "thesis"))


def test_a_fallback_holds_the_conversation_and_no_credential(installed, hook, transcript):
    hook("end", reason="prompt_input_exit", transcript_path=transcript)
    assert installed.json("handoff")["handoffs"] == []
    with FileLock(installed.root / ".wiki/lock"):
        hook("end", hook_event_name="PreCompact", transcript_path=transcript)
        hook("end", reason="clear", transcript_path=transcript)
    assert [each["automatic"] for each in installed.json("handoff")["handoffs"]] == [True]
    said = hook("start", session_id="s2")
    for part in ("Automatic handoff", "Port the okapi importer", "Half done"):
        assert part in said
    for part in (KEY, "tiger99", "sesame", "Tool noise", "Hidden preamble", "/model"):
        assert part not in said


def test_a_fallback_never_displaces_a_wrap(installed, hook, transcript):
    wrap(installed, "Finish the zebra.")
    hook("prompt")
    hook("end", reason="clear", transcript_path=transcript)
    assert len(installed.json("handoff")["handoffs"]) == 2
    said = hook("start", session_id="s2")
    assert ("zebra" in said, "okapi" in said) == (True, False)
    hook("prompt", session_id="s2")
    assert "Handoff" not in hook("start", session_id="s3")
    assert "zebra" in installed.json("handoff")["text"]


def test_the_fallback_and_the_reminder_can_be_switched_off(installed, hook, transcript, home):
    (home / "config/config.toml").write_text("[hooks]\nfallback = false\nreminder = false\n")
    hook("end", reason="clear", transcript_path=transcript)
    assert installed.json("handoff")["handoffs"] == []
    assert not any(hook("stop") for _ in range(8))


def test_one_reminder_after_work_with_nothing_saved(installed, hook, tmp_path):
    hook("start")
    assert not any(hook("stop") for _ in range(5))
    installed.json("save", "A finding.", "--to", "Findings")
    assert [bool(hook("stop")) for _ in range(20)] == [turn == 6 for turn in range(20)]

    busy = tmp_path / "busy.jsonl"
    busy.write_text((row("assistant", [{"type": "tool_use"}]) + "\n") * 25)
    assert not hook("stop", session_id="s2", transcript_path=str(busy), stop_hook_active=True)
    assert "only reminder" in hook("stop", session_id="s2", transcript_path=str(busy))


def test_the_guard_keeps_sources_the_log_and_others_memory(installed, hook, tmp_path):
    root = installed.root
    (tmp_path / "shortcut").symlink_to(root / "raw")
    for file in (root / "raw/a.md", root / "wiki/../raw/.text/a.txt", tmp_path / "shortcut/a.md"):
        assert "never changed" in denial(hook, file)
    assert "Only `wiki` writes" in denial(hook, root / "wiki/log.md")
    assert "another actor's" in denial(hook, root / "wiki/personal/memory/jan/Manner (jan).md")
    for file in (root / "wiki/personal/memory/ola/x.md", root / "wiki/raw.md", "raw/code.py"):
        assert denial(hook, file) is None


def test_the_guard_holds_the_matrix(installed, hook):
    wiki, bot = installed, ("--actor", "bot")
    own = wiki.root / wiki.json("save", "Text.", "--to", "Own", "--scope", "acme")["path"]
    other = wiki.root / wiki.json("save", "Text.", "--to", "Other", "--scope", "hr")["path"]
    settings = wiki.read("wiki.toml") + '[access.ola]\nwrite = ["**"]\n[access.bot]\n'
    wiki.write("wiki.toml", settings + 'write = ["scope:acme"]\n')
    edit = {"old_string": "Text.", "new_string": "More."}
    assert denial(hook, own, *bot, **edit) is None
    assert denial(hook, other, **edit) is None
    assert denial(hook, other, *bot, **edit)
    assert denial(hook, other, *bot, content="---\nscope: acme\n---\n")
    assert denial(hook, own, *bot, old_string="scope: acme", new_string="scope: hr")
    for name in ("wiki.toml", "CLAUDE.md", "wiki/current.md"):
        assert denial(hook, wiki.root / name, *bot, content="")
    wiki.write("wiki.toml", settings + 'wriet = ["**"]\n')
    assert "everyone is denied" in denial(hook, own, **edit)


def test_only_new_errors_are_reported_after_an_edit(installed, hook):
    page = installed.write("wiki/topics/Plan.md", "See [[Old gap]].\n")
    call = {"tool_name": "Write", "tool_input": {"file_path": str(page)}}
    hook("guard", **call)
    page.write_text("First [[New gap]].\n\nSee [[Old gap]].\n")
    said = json.loads(hook("edited", **call))["hookSpecificOutput"]["additionalContext"]
    assert "line 1, broken-link" in said
    assert "Old gap" not in said
    hook("guard", **call)
    page.write_text("Reworded, [[New gap]].\n")
    assert hook("edited", **call) == ""


@pytest.mark.parametrize("event", EVENTS)
def test_unknown_input_is_tolerated(installed, hook, home, event):
    odd = {"session_id": "../x", "cwd": 7, "tool_input": [1], "transcript_path": {}, "source": []}
    hook(event, **odd)
    assert not (home / "config/hook-faults.json").exists()


def test_a_failing_hook_exits_0_and_doctor_says_why(installed, hook, at, tmp_path):
    for arguments in (["start"], ["no-such-event", "--flag"], []):
        done = installed.process("hook", *arguments, input=b"\xff{")
        assert (done.code, done.out) == (0, "")
    shutil.move(installed.root, tmp_path / "moved")
    assert hook("stop") == ""
    said = at(tmp_path / "moved")("doctor").out
    assert "The start hook failed" in said
    assert "not a JSON object" in said
    assert f"The vault {installed.root} is not there" in said


def test_a_conversation_that_only_asks_gets_no_reminder(installed, hook, tmp_path):
    def turn(prompt, **given):
        hook("prompt", prompt=prompt, **given)
        return hook("stop", **given)

    questions = ["Why SQLite? And since when?", "explain the importer", "Thanks!"]
    assert not any(turn(prompt) for prompt in questions * 3)
    assert "only reminder" in turn("Is that so? Then we go with MySQL.")

    edited = tmp_path / "edited.jsonl"
    edited.write_text((row("assistant", [{"type": "tool_use", "name": "Edit"}]) + "\n") * 25)
    assert turn("Could you port it?", session_id="s2", transcript_path=str(edited))


def test_a_handoff_stays_in_its_worktree_while_that_is_there(
    installed, hook, monkeypatch, tmp_path
):
    def go(name):
        monkeypatch.chdir(tmp_path / name)

    subprocess.run(["git", "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    for name in ("ä: 1", "b", "c"):
        subprocess.run(["git", "worktree", "add", "-q", "--detach", tmp_path / name], check=True)
    for name, note in (("ä: 1", "The zebra."), ("b", "The okapi."), ("c", "The tapir.")):
        go(name)
        wrap(installed, note)
    go("app")
    assert "tapir" not in hook("start")
    for name, own, other in (("ä: 1", "zebra", "okapi"), ("b", "okapi", "tapir")):
        go(name)
        said = hook("start")
        hook("prompt")
        assert own in said and other not in said
        assert own in installed.json("handoff")["text"]
    shutil.rmtree(tmp_path / "c")
    assert "tapir" in hook("start")
