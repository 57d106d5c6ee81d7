import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from wikiagent import Wiki, WikiError
from wikiagent.cli.commands import COMMANDS
from wikiagent.cli.usage import misuses
from wikiagent.templates import template_path

SETUP = Path(__file__).parents[2] / "setup-prompt.md"
SETTINGS = (
    '{\r\n\t"model": "opus", "env": {"KEY": "zażółć"},\r\n'
    '\t"permissions": {"allow": ["Bash(ls *)", "Bash(wiki query *)"]},\r\n'
    '\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}\r\n}'
)


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])


@pytest.fixture
def claude(home, at):
    (home / ".claude").mkdir()
    return at(home / ".claude")


def actions(result):
    return {Path(file["path"]).name: file["action"] for file in result["files"]}


def problems(wiki):
    checks = wiki("doctor", "--json").json["checks"]
    return [f"{c['message']} {c['mend']}" for c in checks if c["state"] == "problem"]


def test_install_merges_repeats_and_uninstall_restores_every_byte(wiki, claude):
    claude.write("settings.json", SETTINGS.encode("utf-8-sig"))
    claude.write("CLAUDE.md", "# Mine\r\n\r\nBe brief.".encode("utf-16"))
    claude.write("commands/wrap.md", "My own wrap.\n")
    before = claude.files()

    planned = wiki.json("install", "--dry-run")
    assert "+## The user's wiki" in planned["diff"]
    assert claude.files() == before

    done = actions(wiki.json("install"))
    assert (done["wrap.md"], done["wiki.md"], done["CLAUDE.md"]) == ("kept", "added", "updated")
    settings = json.loads(claude.files()["settings.json"])
    assert settings["env"] == {"KEY": "zażółć"}
    assert settings["permissions"]["allow"].count("Bash(wiki query *)") == 1
    # A rule writes `C:` as `/c`.
    root = re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", wiki.root.as_posix())
    assert settings["permissions"]["deny"] == [f"Edit(/{root}/raw/**)"]
    assert settings["hooks"]["Stop"][0]["hooks"][0]["command"] == "say done"
    assert claude.files()["CLAUDE.md"].decode("utf-16").startswith("# Mine\r\n\r\nBe brief.\r\n")

    after = claude.files()
    assert set(actions(wiki.json("install")).values()) == {"unchanged", "kept"}
    assert claude.files() == after
    wiki.json("uninstall")
    assert claude.files() == before


def test_uninstall_leaves_nothing_in_an_empty_home(wiki, home):
    wiki.json("install", "--agent", "claude,codex,gemini,cursor,opencode")
    for file in (".codex/AGENTS.md", ".gemini/GEMINI.md", ".config/opencode/wiki.md"):
        assert "wiki hook digest" in (home / file).read_text()
    skills = {p.parent.name: p.read_text() for p in home.glob(".agents/skills/*/SKILL.md")}
    assert set(skills) == {"wiki-capture", *(p.stem for p in home.glob(".claude/commands/*"))}
    assert all(text.startswith(f"---\nname: {name}\n") for name, text in skills.items())
    assert not any("$ARGUMENTS" in text for text in skills.values())

    wiki.json("uninstall", "--agent", "codex")
    assert not (home / ".codex").exists()
    assert (home / ".agents/skills/wrap/SKILL.md").exists()
    wiki.json("uninstall")
    assert [p.name for p in home.glob(".*")] == [".gitconfig"]
    assert wiki.json("uninstall", code=2)["error"]["code"] == "not-installed"


def test_what_the_user_changes_afterwards_survives(wiki, claude):
    wiki.json("install")
    claude.write("commands/wiki.md", "Answer in French.\n")
    claude.write("CLAUDE.md", "Above.\n\n" + claude.read("CLAUDE.md") + "\nBelow.\n")
    settings = json.loads(claude.read("settings.json"))
    settings["permissions"]["allow"].append("Bash(make *)")
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    claude.write("settings.json", json.dumps(settings))

    assert actions(wiki.json("install"))["wiki.md"] == "kept"
    wiki.json("uninstall")
    assert sorted(claude.files()) == ["CLAUDE.md", "commands/wiki.md", "settings.json"]
    assert claude.read("CLAUDE.md") == "Above.\n\nBelow.\n"
    assert json.loads(claude.read("settings.json")) == {
        "permissions": {"allow": ["Bash(make *)"]},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
    }


def test_force_replaces_a_command_and_uninstall_brings_it_back(wiki, claude):
    claude.write("commands/wrap.md", "My own wrap.\n")
    wiki.json("install", "--force")
    assert "wiki wrap --file" in claude.read("commands/wrap.md")
    wiki.json("uninstall")
    assert claude.files() == {"commands/wrap.md": b"My own wrap.\n"}


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"hooks": {"Stop": {}}}', '{"permissions": {"allow": "x"}}']
)
def test_invalid_settings_are_reported_and_nothing_changes(wiki, claude, text):
    claude.write("settings.json", text)
    assert "settings.json" in wiki.json("install", code=2)["error"]["message"]
    assert claude.files() == {"settings.json": text.encode()}


def test_a_linked_settings_file_stays_a_link_and_keeps_its_mode(wiki, claude, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o600)
    (claude.root / "settings.json").symlink_to(real)
    wiki.json("install")
    assert (claude.root / "settings.json").is_symlink()
    assert "SessionStart" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600


def test_another_vault_replaces_the_first_and_a_lost_record_doubles_no_hook(
    wiki, claude, at, home, tmp_path
):
    wiki.json("install")
    other = at(tmp_path / "other")
    other.json("init")
    other.json("install")
    assert not any(str(wiki.root).encode() in data for data in claude.files().values())
    before = claude.files()
    shutil.rmtree(home / "config")
    other.json("install")
    assert claude.files() == before


def test_a_project_has_its_own_vault(wiki, at, tmp_path, repository, monkeypatch):
    wiki.json("install")
    team = at(tmp_path / "team")
    team.json("init")
    project = repository("app")
    team.json("install", "--project")
    assert (project / ".claude/settings.local.json").exists()
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    assert Wiki.open().root == team.root
    monkeypatch.chdir(tmp_path)
    assert Wiki.open().root == wiki.root


def test_a_folder_of_notes_is_read_but_not_the_folder_above_a_vault(wiki, monkeypatch):
    monkeypatch.chdir(wiki.root.parent)
    with pytest.raises(WikiError, match="No vault"):
        Wiki.open()
    (wiki.root / "wiki.toml").unlink()
    assert Wiki.open().root == wiki.root.parent


def test_a_project_cannot_lead_the_install_out_of_itself(wiki, repository, tmp_path):
    (tmp_path / "profile").write_text("mine")
    (repository("clone") / ".claude/rules").mkdir(parents=True)
    Path(".claude/rules/wiki.md").symlink_to(tmp_path / "profile")
    assert wiki.json("install", "--project", code=2)["error"]["code"] == "outside-project"
    assert (tmp_path / "profile").read_text() == "mine"


def test_doctor_finds_each_drift_and_its_advice_mends_it(wiki, claude, home):
    assert "wiki install" in problems(wiki)[0]
    wiki.json("install")
    assert problems(wiki) == []

    (claude.root / "commands/wrap.md").unlink()
    claude.write("settings.json", "{}")
    # As an older version would have left it.
    manifest = next(home.glob("config/installs/*.json"))
    for file in (manifest, claude.root / "CLAUDE.md"):
        file.write_bytes(file.read_bytes().replace(b"Capture as you go", b"Capture at times"))
    found = problems(wiki)
    assert [each.replace("\\", "/").split("/.claude/")[1].split(". ")[0] for each in found] == [
        "commands/wrap.md is missing",
        "CLAUDE.md is out of date",
        "settings.json is out of date",
    ]
    assert wiki("doctor").code == 1
    wiki.json("install")
    assert problems(wiki) == []

    wiki.write("CLAUDE.md", wiki.read("CLAUDE.md") + "Run `wiki reindex` or `wiki lint --deep`.\n")
    differ, command, flag = problems(wiki)
    assert ("differ" in differ, "wiki reindex" in command, "--deep" in flag) == (True, True, True)


def test_doctor_reports_broken_settings_and_a_changed_actor(wiki, claude, monkeypatch):
    wiki.json("install")
    monkeypatch.delenv("WIKI_ACTOR")
    monkeypatch.setenv("LOGNAME", "Ola")  # Without git, the actor is the login.
    assert "actor ola, not Ola" in problems(wiki)[0]
    claude.write("settings.json", '{"hooks": {},}')
    assert "not valid JSON" in problems(wiki)[0]


def test_every_command_and_flag_in_the_templates_exists():
    folder = Path(template_path(""))
    files = [*folder.rglob("*.md"), SETUP]
    assert {str(f): found for f in files if (found := misuses(f.read_text("utf-8")))} == {}
    assert len(misuses("Run `wiki fly`.\n\n```sh\nwiki save '--x' --too A\n```\n")) == 2


def test_a_flag_that_a_template_names_alone_belongs_to_some_command():
    files = [*Path(template_path("agents")).rglob("*.md"), SETUP]
    flags = {flag for file in files for flag in re.findall(r"`(--[\w-]+)", file.read_text("utf-8"))}
    assert "--corrects" in flags
    assert [f for f in flags if all(misuses(f"`wiki {name} {f}`") for name in COMMANDS)] == []
