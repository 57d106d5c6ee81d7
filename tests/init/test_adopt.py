"""`init` in a wiki that another tool, or a person, has kept."""

import subprocess
import tomllib

import pytest
import yaml

INDEX = "# Index\n\n- [[slip-casting]]: my own words\n"
LOG = "# Log\n\n## [2025-01-02] ingest | Glazes\n"


def page(category, name, body="The clay is left to dry in the mould, and then it is fired.\n"):
    head = f"category: {category}\nname: {name}\ndescription: About {name}\n"
    return f"---\n{head}last_updated: 2026-01-02\n---\n{body}"


def fill(folder, files):
    for path, text in files.items():
        folder.write(path, text)
    return folder


def settings(folder):
    return tomllib.loads(folder.read("wiki.toml"))


def edges(folder):
    return {(edge["from"], edge["to"]) for edge in folder.json("graph")["edges"]}


@pytest.fixture
def foreign(folder):
    files = {
        "CLAUDE.md": "My rules.\n",
        "index.md": INDEX,
        "log.md": LOG,
        "_raw/glaze-talk.md": "A talk on glazes.\n",
        "wiki/ideas/slip-casting.md": page("Concept", "Slip casting"),
        "wiki/ideas/salt-glaze.md": page("Concept", "Salt glaze"),
        "wiki/summaries/a-talk.md": page("source-summary", "A talk", "[[glaze-talk]]\n"),
        "wiki/recipes/blue-glaze.md": page("recipe", "Blue"),
        "wiki/recipes/red-glaze.md": page("recipe", "Red"),
    }
    return fill(folder, files)


def test_it_records_the_conventions_and_says_what_it_found(foreign):
    said = foreign("init").out

    assert settings(foreign) == {
        "sync": {"push_private": False},
        "format": 1,
        "languages": ["en"],
        "naming": "slug",
        "layout": {"pages": "wiki", "raw": "_raw", "index": "index.md", "log": "log.md"},
        "properties": {
            "type": "category",
            "title": "name",
            "summary": "description",
            "updated": "last_updated",
        },
        "types": {"source": "summaries", "concept": "ideas", "recipe": "recipes"},
        "type_names": {"concept": "Concept", "source": "source-summary"},
    }
    assert "Adopted 5 pages" in said
    assert "2 Concept in ideas/" in said
    assert "description for summary" in said
    sources = yaml.safe_load(foreign.read("wiki/views/Sources.base"))
    assert sources["filters"]["and"] == ['note["category"] == "source-summary"']


def test_no_file_changes_but_for_an_entry_at_the_end_of_the_log(foreign):
    before = foreign.files()
    foreign.json("init")
    after = foreign.files()

    assert after["log.md"].startswith(before.pop("log.md"))
    assert {path: after[path] for path in before} == before
    assert foreign.json("init")["changed"] == []


def test_later_commands_follow_the_conventions(foreign):
    foreign.json("init")
    saved = foreign.json("save", "Fire it low.", "--to", "Raku firing", "--type", "concept")

    assert saved["path"] == "wiki/ideas/raku-firing.md"
    head = yaml.safe_load(foreign.read(saved["path"]).split("---")[1])
    assert (head["category"], head["name"]) == ("Concept", "Raku firing")
    assert {"description", "last_updated"} <= head.keys()
    assert foreign.read("index.md").startswith(INDEX)
    assert foreign.json("status")["pending"] == []


def test_a_flat_vault_stays_flat_and_a_subject_is_no_type(folder):
    subject = "---\ncategory: Pricing\n---\n"
    fill(folder, {"Black Scholes.md": subject, "Heston model.md": subject}).json("init")

    assert "properties" not in settings(folder)
    assert folder.json("save", "Text.", "--to", "Local vol")["path"] == "Local vol.md"


def test_a_prefix_for_a_types_file_names_is_kept_up(folder):
    for name in ("clay", "glaze", "kiln"):
        folder.write(f"wiki/concept-{name}.md", "---\ntype: concept\n---\n")
        folder.write(f"wiki/raku-{name}.md", "---\ntype: entity\n---\n")
    folder.json("init")

    assert settings(folder)["prefixes"] == {"concept": "concept-"}
    saved = folder.json("save", "Text.", "--to", "Slip", "--type", "concept")
    assert saved["path"] == "wiki/concept-slip.md"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Kopia jest robiona co noc, ale nie wiadomo, czy oraz kiedy się kończy.", ["pl"]),
        ("Копия делается каждую ночь, но это не всё, что нам нужно для работы.", ["ru"]),
        ("数据库每天晚上备份，恢复需要四十分钟。", ["zh", "en"]),
        ("Die Sicherung ist nicht das Problem, und wir haben auch eine Kopie.", ["de"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_it_finds_the_languages(folder, text, codes, encoding):
    folder.write("a.md", f"{text}\r\n".encode(encoding))
    assert folder.json("init")["found"]["languages"] == codes


def test_the_users_own_pages_never_become_generated_ones(folder):
    prose = "".join(f"A line of prose, number {n}.\n" for n in range(8))
    own = {f"wiki/{name}.md": prose for name in ("current", "review", "index", "log")}
    fill(folder, own).json("init")
    folder.json("claim", "kiln/heat", "1200")

    assert {path: folder.read(path) for path in own} == own
    assert settings(folder)["layout"]["current"] == "wiki/wiki-current.md"
    assert "1200" in folder.read("wiki/wiki-current.md")


def test_no_new_file_captures_a_link(folder):
    names = ("claude", "agents", "index", "log", "current")
    fill(folder, {f"things/deep/{name}.md": "A thing.\n" for name in names})
    folder.write("home.md", " ".join(f"[[{name}]]" for name in (*names, "review")))
    before = edges(folder)

    notes = folder.json("init")["notes"]
    folder.json("init")

    assert {edge for edge in edges(folder) if edge[0] == "home.md"} == before
    assert "wiki query" in folder.read(".claude/CLAUDE.md")
    assert "AGENTS.md was left out" in notes[1]


@pytest.mark.parametrize(
    ("files", "flag", "choice"),
    [
        ({"raw/a.txt": "a", "_raw/b.txt": "b", "wiki/p.md": "p"}, "raw", "_raw"),
        ({"index.md": INDEX, "wiki/index.md": INDEX, "wiki/p.md": "p"}, "index", "index.md"),
        ({"log.md": LOG, "wiki/log.md": LOG, "wiki/p.md": "p"}, "log", "wiki/log.md"),
        ({"work/wiki/p.md": "p", "home/wiki/q.md": "q"}, "pages", "work/wiki"),
    ],
)
def test_an_ambiguous_layout_names_the_setting_to_choose(folder, files, flag, choice):
    before = fill(folder, files).files()
    message = folder.json("init", code=2)["error"]["message"]

    assert f"layout.{flag}" in message
    assert repr(choice) in message
    assert folder.files() == before
    folder.json("init", f"--{flag}", choice)
    assert settings(folder)["layout"][flag] == choice


def test_git_gets_its_rules_without_a_change_to_the_users_files(folder):
    own = {".gitignore": "*.tmp\n", ".gitattributes": "* text=auto\n", "wiki/a.md": "A.\n"}
    fill(folder, own).json("init")

    def git(*words):
        return subprocess.check_output(["git", *words], cwd=folder.root, text=True)

    git("init", "-q")
    assert {path: folder.read(path) for path in own} == own
    assert git("check-attr", "text", "raw/a.txt") == "raw/a.txt: text: unset\n"
    assert git("check-ignore", "handoffs/a.md", ".wiki/lock") == "handoffs/a.md\n.wiki/lock\n"


def test_links_placeholders_and_conflict_copies_do_no_harm(folder, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    files = {"a.md": "A.\n", ".b.md.icloud": "", "a (conflicted copy).md": "", "c.md": b"\0\1\2"}
    fill(folder, files)
    try:
        (folder.root / ".obsidian").symlink_to(outside)
    except OSError:
        pytest.skip("no symbolic links here")
    (folder.root / "loop").symlink_to(folder.root)
    (folder.root / "CLAUDE.md").symlink_to(outside / "missing.md")

    assert folder.json("init")["created"]
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("name", ["obsidian-help-en", "research-zh"])
def test_a_real_vault_keeps_its_bytes_and_links_through_adopt_fix_and_undo(shared_vault, name):
    vault = shared_vault(name)
    original, links = vault.files(), edges(vault)
    log = vault.json("init")["found"]["layout"]["log"]
    adopted = vault.files()

    assert all(adopted[path] == data for path, data in original.items() if path != log)
    assert links <= edges(vault)
    vault("lint", "--fix")
    if vault.files() != adopted:
        vault.json("undo")
    assert vault.files() | {log: b""} == adopted | {log: b""}
