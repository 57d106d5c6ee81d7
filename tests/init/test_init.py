"""`init` on an empty folder, and on one that is a vault already."""

import json
import subprocess
import tomllib

import pytest
import yaml


def test_a_new_vault_has_all_that_it_needs_and_lints_clean(folder):
    started = folder.json("init", "--lang", "en,PL")

    assert (started["created"], started["found"]) == (True, None)
    assert tomllib.loads(folder.read("wiki.toml"))["languages"] == ["en", "pl"]
    names = "sources entities concepts topics analyses projects personal research meta claims"
    assert all((folder.root / "wiki" / name).is_dir() for name in names.split())
    assert (folder.root / "raw").is_dir()
    assert {f"wiki/{n}.md" for n in ("index", "log", "current", "review")} <= folder.files().keys()
    assert folder.read("CLAUDE.md") == folder.read("AGENTS.md")
    assert "raw/** -text -merge" in folder.read(".gitattributes")
    assert json.loads(folder.read(".obsidian/app.json"))["attachmentFolderPath"] == "raw/assets"
    assert json.loads(folder.read(".obsidian/graph.json"))["colorGroups"]
    assert folder.json("lint", "--strict")["findings"] == []


def test_the_bases_views_are_valid_yaml(wiki):
    views = {p: yaml.safe_load(d) for p, d in wiki.files().items() if p.endswith(".base")}

    names = ("Conflicts", "Decisions", "Sources", "Stale pages")
    assert sorted(views) == [f"wiki/views/{name}.base" for name in names]
    assert all(view["type"] == "table" for base in views.values() for view in base["views"])
    assert views["wiki/views/Sources.base"]["filters"] == {"and": ['note["type"] == "source"']}


def test_repeating_it_changes_nothing_and_restores_what_is_missing(wiki):
    wiki.write("CLAUDE.md", "Mine.\n")
    before = wiki.files()
    assert wiki.json("init")["changed"] == []
    assert wiki.files() == before

    (wiki.root / "AGENTS.md").unlink()
    assert wiki.json("init")["changed"] == ["AGENTS.md", "wiki/log.md"]
    assert wiki.read("CLAUDE.md") == "Mine.\n"


def test_settings_given_again_are_not_silently_dropped(wiki):
    assert "wiki.toml was kept" in wiki("init", "--raw", "papers").out


def test_languages_given_again_change_that_line_only(wiki):
    before = wiki.read("wiki.toml").replace("\n", "\r\n")
    wiki.write("wiki.toml", before)

    wiki.json("init", "--lang", "Polish", code=2)
    wiki.json("init", "--lang", "pl,en")

    assert wiki.read("wiki.toml") == before.replace('["en"]', '["pl", "en"]', 1)


def test_a_dry_run_makes_not_even_the_folder(at, tmp_path):
    assert "+++ b/wiki.toml" in at(tmp_path / "new")("init", "--dry-run").out
    assert not (tmp_path / "new").exists()


def test_a_project_with_only_a_readme_gets_a_new_vault(folder):
    folder.write("README.md", "# A project\n")
    assert folder.json("init")["found"] is None
    assert (folder.root / "wiki/concepts").is_dir()


@pytest.mark.parametrize(
    "flags", [("--lang", "english"), ("--pages", "../out"), ("--raw", "."), ("--log", "log.txt")]
)
def test_bad_settings_write_nothing(folder, flags):
    assert folder.json("init", *flags, code=2)["error"]["code"] == "bad-settings"
    assert list(folder.root.iterdir()) == []


def test_a_file_is_no_place_for_a_vault(at, tmp_path):
    (tmp_path / "notes.txt").write_text("x")
    assert "is a file" in at(tmp_path / "notes.txt")("init").err


def test_with_git_it_makes_a_repository_with_everything_committed(folder):
    assert folder.json("init", "--git")["git"]

    def git(*words):
        return subprocess.check_output(["git", *words], cwd=folder.root, text=True)

    assert git("status", "--porcelain") == ""
    assert "wiki.toml" in git("ls-files").split("\n")


def test_the_log_merges_by_union_even_without_init_git(wiki):
    assert "/wiki/log.md merge=union\n" in wiki.read(".gitattributes")
