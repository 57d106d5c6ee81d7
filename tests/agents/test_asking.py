"""The guard has the client ask before `wiki` reads a hidden path, or one outside the work."""

import json
import re
import shutil
from pathlib import Path

import pytest

from wikiagent.agents import permissions
from wikiagent.agents.hooks import asking
from wikiagent.agents.targets import drafts_folder
from wikiagent.cli import commands, options

ASKED = r"""
wiki ingest ~/diary.md
wiki ingest ../app/../diary.md
wiki ingest notes.md .env
wiki ingest .config/app.md
wiki ingest ..
wiki ingest linked.md
wiki ingest inbox
wiki ingest link*.md
wiki ingest "**/linked.md"
wiki ingest .e*
wiki ingest "$HOME/diary.md"
wiki ingest {notes.md,.env}
wiki ingest --title T --private ~/diary.md
wiki ingest --tag --title ~/diary.md
wiki ingest -- notes.md --title ~/diary.md
wiki ingest notes.md --text ~/diary.md
wiki ingest '.'e"n"\v
wiki ingest $'\x2eenv'
wiki ingest VAULT/.git/config
wiki ingest DRAFTS/../glance/all.json
wiki ingest - < .env
< .env wiki ingest -
wiki ingest <(cat .env)
cat .env | wiki ingest -
cat .env | tr a b | wiki save --to Copy
(cat ~/diary.md) | wiki ingest -
echo .env | xargs wiki ingest
wiki save --file ~/diary.md --to Copy
wiki save --file=.env --to Copy
wiki save "$(cat .env)" --to Copy
wiki save `cat .env` --to Copy
wiki save --to Copy $OPTIONS
wiki search --batch .env
wiki search walrus --vault ~
wiki wrap --file /etc/hostname
wiki apply ~/diary.md
wiki claim a/b c --source ~/diary.md
wiki claim --batch far.jsonl
wiki claim --batch - < far.jsonl
cat far.jsonl | wiki claim --batch -
WIKI_VAULT=~ wiki search walrus
export WIKI_VAULT=/etc; wiki search walrus
HOME=/etc wiki ingest ~/notes.md
cd ~ && wiki ingest diary.md
cd .config; wiki ingest app.md
cd && wiki ingest diary.md
cd ~/other && wiki search walrus
wiki status && wiki ingest .env
wiki status # fine⏎wiki ingest .env
wiki ingest \⏎  .env
wiki save --to A --file - <<EOF⏎$(cat .env)⏎EOF
wiki save --to A --file - <<'EOF'⏎it's⏎EOF⏎wiki ingest .env
timeout 5 wiki ingest .env
A=b /usr/bin/env wiki ingest $(echo .env)
for f in .e*; do wiki ingest "$f"; done
/usr/local/bin/wiki ingest .env
python -m wikiagent ingest .env
w'ik'i ingest .env
bash -c 'wiki ingest .env'
wiki ingest "unclosed
"""
UNASKED = r"""
ls ~/.ssh
git add wiki && cat .env
git add wiki docs $FILES
git commit -m "Update the wiki pages of $(date)"
echo "$(date)" > wiki/Today.md
wiki status
wiki ingest
wiki ingest notes.md --title "/etc and .env" --scope .
wiki ingest ./notes.md docs --brief 2>&1 | head -50
wiki ingest docs/*.md > /dev/null
wiki ingest "VAULT/raw/a.md"
cd docs && wiki ingest a.md
cd "VAULT" && wiki lint
wiki save --file "DRAFTS/note.md" --to Note
wiki save 'Keys are in ~/.ssh; $(not run) | .env' --to Keys
wiki save "It costs $5" --to Price
wiki save "$(cat <<'EOF'⏎It's in `.env` (really).⏎EOF⏎)" --to Keys
wiki save --to A --file - <<'EOF'⏎wiki ingest .env, it's said $(x)⏎EOF
wiki claim app/log-folder /var/log --reason "See .env"
wiki claim a/b c --source "ADR 7"
wiki claim --batch near.jsonl
wiki claim --batch - <<'EOF'⏎{"key": "a", "value": "b"}⏎EOF
wiki search .env --vault "VAULT"
wiki search okapi --vault "VAULT/wiki"
cat notes.md | wiki ingest -
echo /etc | wiki save --to Folders
"""


@pytest.fixture
def answer(installed, hook, home, monkeypatch, has_symbolic_links):
    project = Path.cwd()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    drafts = drafts_folder(json.loads((home / "config/installs.json").read_text())[""])
    names = ("notes.md", ".env", ".config/app.md", "docs/a.md", "inbox/b.md")
    for file in (*map(Path, names), home / "diary.md", home / "other/wiki.toml"):
        file.parent.mkdir(exist_ok=True)
        file.write_text("")
    for link in ("linked.md", "inbox/c.md") if has_symbolic_links else ():
        Path(link).symlink_to(home / "diary.md")
    for name, source in (("far", "~/diary.md"), ("near", "notes.md")):
        Path(f"{name}.jsonl").write_text(json.dumps({"key": "a", "value": "b", "source": source}))

    def decide(line, tool="Bash", **given):
        line = re.sub(r"(?<!_)VAULT", installed.root.as_posix(), line)
        line = line.replace("DRAFTS", Path(drafts).as_posix())
        tool_input = {"command": line.replace("⏎", "\n")}
        said = hook("guard", tool_name=tool, tool_input=tool_input, **given)
        return json.loads(said)["hookSpecificOutput"] if said else {}

    yield decide
    assert not (home / "config/hook-faults.json").exists()


def test_hidden_and_outside_paths_ask_and_ordinary_work_does_not(answer, has_symbolic_links):
    lines = ASKED.strip().split("\n")
    if not has_symbolic_links:
        lines = [line for line in lines if not re.search("link|inbox", line)]
    assert [line for line in lines if answer(line).get("permissionDecision") != "ask"] == []
    assert [line for line in UNASKED.strip().split("\n") if answer(line)] == []


def test_the_question_names_the_real_file(answer, home):
    Path("diary.md").symlink_to(home / "diary.md")
    assert str(home / "diary.md") in answer("wiki ingest diary.md")["permissionDecisionReason"]
    assert "is hidden" in answer("wiki ingest .env")["permissionDecisionReason"]


def test_an_earlier_cd_does_not_widen_the_project(answer, home):
    assert answer("wiki ingest diary.md", cwd=str(home))
    assert not answer("wiki status", cwd=str(home))


def test_powershell(answer):
    for line in (r"wiki ingest .config\app.md", "wiki ingest notes.md,.env", "wiki save (gc .env)"):
        assert answer(line, "PowerShell"), line
    assert not answer(r"wiki ingest docs\a.md", "PowerShell")


def test_it_asks_even_when_the_vault_is_gone(answer, installed):
    shutil.rmtree(installed.root)
    assert answer("wiki ingest .env")


def test_the_command_line_never_asks(answer, installed, home):
    (home / "diary.md").write_text("# Diary\n\nIt rained.\n")
    assert installed.json("ingest", home / "diary.md")["sources"][0]["page"]


def test_every_path_that_an_unasked_command_takes_is_known():
    for name in permissions.ALLOWED:
        for parameter in options.parameters(commands.load(name)):
            (marker,) = parameter.annotation.__metadata__
            shown = marker.settings.get("metavar", "")
            if re.search("FILE|DIR|PATH|PLAN|NOTE", shown) and parameter.name != "scope":
                if isinstance(marker, options.Option):
                    flag = marker.flags[0] if marker.flags else f"--{parameter.name}"
                    assert flag.replace("_", "-") in asking.PATH_OPTIONS, (name, flag)
                else:
                    assert name in asking.PATH_COMMANDS
