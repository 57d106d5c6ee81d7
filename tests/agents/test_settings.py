"""What an install does to each agent's settings, and to the user's own instructions."""

import json
import os
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import output_in

from wikiagent.agents import json_text
from wikiagent.cli import install as install_command

CODEX, GEMINI = ".codex/config.toml", ".gemini/settings.json"
OPENCODE, CLAUDE = ".config/opencode/opencode.jsonc", ".claude/settings.json"
COMMENTED = [
    ("codex", CODEX, '# one\nmodel = "m" # two\n[tui]\nx = 1\n'),
    ("codex", CODEX, '[sandbox_workspace_write] # one\r\nwritable_roots = [\r\n "/a", # two\r\n]'),
    ("codex", CODEX, "# one\nsandbox_workspace_write = { network_access = true } # two\n"),
    ("codex", CODEX, "# one\nsandbox_workspace_write.network_access = true # two\n[tui]\n"),
    ("gemini", GEMINI, '// one\n{"context": {"includeDirectories": ["//a" /* two */]}}'),
    ("gemini", GEMINI, '{\r\n\t"hooks": {"disabled": ["x"]} // one, "}\r\n\t// two\r\n}\r\n'),
    ("opencode", OPENCODE, '{\n  "permission": "ask", // one\n  "instructions": ["a",], // two\n}'),
    ("opencode", OPENCODE, "// one\n// two"),
]


@pytest.fixture
def user(home, at, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    return at(home)


def load(text, path):
    return tomllib.loads(text) if path == CODEX else json.loads(json_text.blanked(text))


def said(wiki, state):
    checks = wiki("doctor", "--json").json["checks"]
    return " ".join(f"{c['message']} {c['mend']}" for c in checks if c["state"] == state)


@pytest.mark.parametrize(("agent", "path", "text"), COMMENTED)
def test_comments_stay_through_install_and_uninstall(wiki, user, agent, path, text):
    user.write(path, text)
    assert wiki.json("install", "--agent", agent, "--dry-run")["notices"]
    wiki.json("install", "--agent", agent)
    installed = user.read(path)
    assert "one" in installed and " two" in installed
    assert "my vault" in str(load(installed, path))
    assert wiki.json("install")["notices"] == []
    assert user.read(path) == installed
    wiki.json("uninstall")
    assert user.read(path) == text

    wiki.json("install", "--agent", agent)
    user.write(path, ("# three\n" if path == CODEX else "// three\n") + installed)
    wiki.json("uninstall")
    left = user.read(path)
    assert ("three" in left, " two" in left, "my vault" in left) == (True, True, False)


@pytest.mark.parametrize(
    ("agent", "path", "text", "cause"),
    [
        ("claude", CLAUDE, "{\n// mine\n}", "line 2: a comment"),
        ("codex", ".codex/hooks.json", '{"hooks": {"Stop": [1]}}', "hooks.Stop"),
        ("codex", CODEX, "model = ", "not valid TOML"),
        ("codex", CODEX, "sandbox_workspace_write = 1", "sandbox_workspace_write"),
        ("gemini", GEMINI, '{"context": {"includeDirectories": "a"}}', "not a list"),
        ("opencode", OPENCODE, "{ /* open", "line 1"),
    ],
)
def test_faulty_settings_are_named_and_nothing_changes(wiki, user, agent, path, text, cause):
    file = user.write(path, text)
    message = wiki.json("install", "--agent", agent, code=2)["error"]["message"]
    assert str(file) in message and cause in message
    assert (user.read(path), list(file.parent.iterdir())) == (text, [file])


VALUES = st.recursive(
    st.sampled_from([None, 1.5, "a", "//", '",]']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.sampled_from("abc"), VALUES)


@settings(max_examples=60)
@given(OBJECTS, OBJECTS)
def test_any_edit_of_commented_json_gives_the_new_value(old, new):
    text = json.dumps(old, indent=1).replace("\n", " // a, [\n")
    assert json.loads(json_text.blanked(json_text.edit(text, new))) == new


def test_the_sandbox_is_left_only_with_consent(wiki, user, monkeypatch):
    def excluded():
        return json.loads(user.read(CLAUDE))["sandbox"].get("excludedCommands")

    user.write(CLAUDE, '{"sandbox": {"enabled": true}}')
    assert "outside Claude Code's sandbox" in wiki("install").out
    assert excluded() is None and "--yes" in said(wiki, "problem")
    assert "outside Claude Code's sandbox" in wiki("install", "--yes").out
    wiki.json("install")
    assert (excluded(), said(wiki, "problem")) == (["wiki *"], "")
    wiki.json("install", "--yes", "--keep-sandbox")
    assert excluded() is None

    monkeypatch.setattr(install_command, "_can_ask", lambda *_: True)
    for answers, result in (("n\ny\n", None), ("y\ny\n", ["wiki *"])):
        assert "Add that?" in wiki("install", stdin=answers).err
        assert excluded() == result
    wiki("uninstall", stdin="y\n")
    assert user.read(CLAUDE) == '{"sandbox": {"enabled": true}}'


def test_an_install_of_the_first_release_is_upgraded_and_restored(wiki, user, release):
    user.write(CLAUDE, '{"permissions": {"allow": []}}')
    Path("AGENTS.md").write_text("Mine.\n")
    hiding = [Path("CLAUDE.local.md"), user.root / ".config/opencode/AGENTS.md"]
    for options in (["--project"], ["--agent", "claude,opencode"]):
        release("install", "--vault", wiki.root, *options)
    assert all(file.exists() for file in hiding) and "CLAUDE.local.md" in said(wiki, "problem")
    wiki.json("install")
    wiki.json("install", "--project")
    assert not any(file.exists() for file in hiding) and said(wiki, "problem") == ""
    assert "PowerShell(wiki claim *)" in user.read(CLAUDE)
    assert user.read(CLAUDE).count('"start"') == 1
    wiki.json("uninstall")
    wiki.json("uninstall", "--project")
    assert user.read(CLAUDE) == '{"permissions": {"allow": []}}'
    assert (os.listdir(), (user.root / ".config").exists()) == (["AGENTS.md"], False)


def test_instructions_go_where_they_are_read_and_hide_nothing(wiki, user):
    user.write(".codex/AGENTS.override.md", "Mine.\n")
    user.write(CODEX, '[sandbox_workspace_write]\nwritable_roots = ["/mine"]\n')
    user.write(GEMINI, '{"context": {"fileName": "RULES.md"}}')
    Path("CLAUDE.md").write_text("Mine.\n")
    wiki.json("install", "--project", "--agent", "codex,cursor,opencode")
    assert not Path("AGENTS.md").exists() and Path(".agents/skills/wiki-capture").exists()
    assert '"/mine"' in Path(CODEX).read_text("utf-8")
    wiki.json("install", "--agent", "codex,gemini")
    for path in (".codex/AGENTS.override.md", ".gemini/RULES.md"):
        assert "Capture as you go" in user.read(path)


def test_doctor_checks_each_agent(wiki, user):
    wiki.json("install", "--agent", "codex,gemini,opencode")
    assert said(wiki, "problem") == "" and "/hooks" in said(wiki, "note")
    assert "read-only in a folder" in said(wiki, "note")
    key = json.dumps(f"{user.root / '.codex/hooks.json'}:session_start:0:0")
    user.write(CODEX, user.read(CODEX) + f'[hooks.state.{key}]\ntrusted_hash = "sha256:0"\n')
    assert "/hooks" not in said(wiki, "note")
    user.write(CODEX, "[features]\nhooks = false\n")
    gemini = json.loads(user.read(GEMINI)) | {"hooksConfig": {"enabled": False}}
    user.write(GEMINI, json.dumps(gemini))
    opencode = json.loads(user.read(OPENCODE[:-1]))
    opencode["permission"]["*"] = "ask"
    user.write(OPENCODE[:-1], json.dumps(opencode))
    problems = said(wiki, "problem")
    assert "config.toml is out of date" in problems and "the last rule wins" in problems
    assert problems.count("switches all hooks off") == 2


@pytest.mark.parametrize(("agent", "path"), [("codex", ".codex/hooks.json"), ("gemini", GEMINI)])
def test_the_installed_line_gives_the_digest_as_json(wiki, user, agent, path):
    wiki.json("claim", "app/database", "SQLite")
    wiki.json("install", "--agent", agent)
    line = json.loads(user.read(path))["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    printed = json.loads(output_in("powershell" if os.name == "nt" else "posix", line, b"{}"))
    assert "SQLite" in printed["hookSpecificOutput"]["additionalContext"]


def test_other_clients_edits_and_commands_are_guarded(installed, hook, home):
    def call(event, client, tool, **arguments):
        return hook(event, "--client", client, tool_name=tool, tool_input=arguments)

    patch = f"*** Update File: a.py\n*** Move to: {installed.root}/raw/a.py\n"
    assert '"deny"' in call("guard", "codex", "apply_patch", command=patch)
    assert call("guard", "codex", "apply_patch", command="*** Add File: a.py\n") == ""
    page = installed.write("wiki/topics/Plan.md", "See [[Nowhere]].\n")
    assert "broken-link" in call("edited", "codex", "apply_patch", command=f"*** Add File: {page}")
    assert '"AfterTool"' in call("edited", "gemini", "write_file", file_path=str(page))
    ingest = {"command": "wiki ingest diary.md"}
    assert call("guard", "gemini", "run_shell_command", **ingest) == ""
    assert '"deny"' in call("guard", "gemini", "run_shell_command", **ingest, dir_path=str(home))
