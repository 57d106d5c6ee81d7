"""`lint --fix` and the baseline."""

import subprocess

import pytest

from wikiagent import catalog
from wikiagent.markdown import frontmatter
from wikiagent.operations.lint.repairs.yaml_lines import mend_frontmatter
from wikiagent.vault import Vault

HEAD = "---\nsummary: A note.\nupdated: 2020-01-01\n---\n"


def fixed(wiki, text):
    wiki.write("wiki/note.md", text)
    wiki("lint", "--fix")
    assert wiki("lint", "--fix", "--json").json["changed"] == []
    return wiki.read("wiki/note.md")


@pytest.fixture
def pottery(wiki):
    wiki.write("wiki/topics/n-017.md", "---\ntitle: Salt Firing\naliases: [Vapour]\n---\n## When\n")
    wiki.write("wiki/topics/ito's lemma.md", HEAD)
    wiki.write("wiki/a/twin.md", "---\naliases: [Both]\n---\n")
    wiki.write("wiki/b/other.md", "---\naliases: [Both]\n---\n")
    return wiki


def test_links_are_repaired_and_read_as_before(pottery):
    changes = {
        "[[Salt Firing]] ![[vapour]]": "[[n-017|Salt Firing]] ![[n-017]]",
        "[[Vapour#When]] [[Vapour|it]]": "[[n-017#When|Vapour > When]] [[n-017|it]]",
        "[[Itôs-Lemma]]": "[[ito's lemma|Itôs-Lemma]]",
        "[[wrong/topics/Vapour]]": "[[n-017|wrong/topics/Vapour]]",
        "[it](Salt%20Firing.md#When 'Hi')": "[it](topics/n-017.md#When 'Hi')",
        "| [[Vapour]] | b |\n|---|---|\n| [[Vapour|it]] | c |": (
            "| [[n-017\\|Vapour]] | b |\n|---|---|\n| [[n-017\\|it]] | c |"
        ),
    }
    before, after = ("\n\n".join(side) for side in (changes, changes.values()))
    assert fixed(pottery, HEAD + before) == HEAD + after


def test_what_has_no_one_answer_is_left(pottery):
    text = HEAD + (
        "[[Both]] [[Salt Fring]] [[clay/Vapour]] [[raw/Vapour]] `[[Vapour]]` $[[Vapour]]$\n\n"
        "```\n[[Vapour]]\n```\n\n## On [[Vapour]]\n\n[[#On Vapour]]\n\n"
        "|a|b|\n|-|-|\n|[[no|page]]|c|\n"
    )
    assert fixed(pottery, text) == text


def test_a_link_in_a_property_keeps_its_quotes_and_the_file_its_encoding(pottery):
    text = "\ufeff---\r\nsee: '[[Itos Lemma]]' # why\r\n---\r\n[[Vapour]]\r\n"
    assert fixed(pottery, text) == (
        "\ufeff---\r\nsee: '[[ito''s lemma|Itos Lemma]]' # why\r\n---\r\n[[n-017|Vapour]]\r\n"
    )


def test_a_captured_link_goes_back_to_its_page(wiki):
    wiki.write("wiki/entities/claude.md", HEAD + "[[claude]]")
    wiki.write("wiki/sources/talk.md", HEAD + "From [[raw/talk]].")
    wiki.write("raw/talk.md", "## Questions\n[[Claude]]")
    wiki.write("wiki/x/a.md", HEAD + "[[Claude]] [[talk]] [[talk#Questions]] [[raw/talk]]")
    wiki("lint", "--fix")
    assert wiki.read("wiki/x/a.md") == HEAD + (
        "[[wiki/entities/claude|Claude]] [[wiki/sources/talk|talk]] [[talk#Questions]] [[raw/talk]]"
    )
    assert wiki.read("raw/talk.md") == "## Questions\n[[Claude]]"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("a: Jug: second try", "Jug: second try"),
        ('a: "The "big" kiln"', 'The "big" kiln'),
        ('a: "Salt" or "soda"', '"Salt" or "soda"'),
        ('a: "Salt" firing', '"Salt" firing'),
        ("a: 'Ola's kiln'", "Ola's kiln"),
        ('a: "C:\\Users\\new"', "C:\\Users\\new"),
        ("a: @ola", "@ola"),
        ("a: [Draft] Glazes", "[Draft] Glazes"),
        ("a: [[b]], [[c|d]]", ["[[b]]", "[[c|d]]"]),
        ("a:\n  - b\n  -c", ["b", "c"]),
        ("a:\n\t- b\n\t- c", ["b", "c"]),
        ('a:\n  - "b "c" d"', ['b "c" d']),
        ("a: b\na: b", "b"),
        ("a:\na: b", "b"),
        ("a: [b, c]\na:\n  - c\n  - d", ["b", "c", "d"]),
        ("a: b\na: c", None),
        ('a: "never closed', None),
        ("a: [b, c", None),
    ],
)
def test_invalid_yaml(source, value, newline):
    start, end = (s.replace("\n", newline) for s in ("---\nx: 'y' # z\n", "\nlast: 1\n---\nBody"))
    result = mend_frontmatter(start + source.replace("\n", newline) + end)
    if value is None:
        assert result is None
    else:
        assert frontmatter.read(result[0]).data == {"x": "y", "a": value, "last": "1"}
        assert result[0].startswith(start) and result[0].endswith(end)
        assert "\n" not in result[0].replace(newline, "")


def test_yaml_that_stays_invalid_gets_no_second_block(wiki):
    for text in ("---\na: b\na: c\n---\nText", "---\na: b\nText", "\n---\na: b\n---\nText"):
        assert fixed(wiki, text) == text


def test_summaries_come_from_the_index_or_not_at_all(folder):
    index = (
        "# Mine\n\n- [[kiln]] — Gas: 40 pots\n- [[wheel]]\n- [[clay]]: one\n- [[clay]]: two\n\n"
        "| Page | Date | Summary |\n|---|---|---|\n| [[rib]] | 2026-01-01 | A wooden tool |\n"
    )
    folder.write("wiki/index.md", index)
    folder.write("wiki/concepts/kiln.md", "Hot.\n")
    for name in ("wheel", "clay", "rib"):
        folder.write(f"wiki/{name}.md", "---\nupdated: 2020-01-01\n---\n")
    folder.json("init")
    folder.json("lint", "--fix")
    assert folder.read("wiki/concepts/kiln.md") == (
        '---\ntype: concept\nsummary: "Gas: 40 pots"\ntags: []\n---\nHot.\n'
    )
    assert folder.read("wiki/rib.md") == "---\nupdated: 2020-01-01\nsummary: A wooden tool\n---\n"
    assert "summary" not in folder.read("wiki/wheel.md") + folder.read("wiki/clay.md")
    assert folder.read("wiki/index.md") == index


def test_a_dry_run_shows_the_diff_and_undo_restores(pottery):
    pottery.write("wiki/note.md", "[[Vapour]]\n")
    before = pottery.files()
    assert "+[[n-017|Vapour]]" in pottery("lint", "--fix", "--dry-run").out
    assert pottery.files() == before
    pottery.json("lint", "--fix")
    pottery.json("undo")
    assert pottery.read("wiki/note.md") == "[[Vapour]]\n"


def test_ignored_paths_and_symbolic_links_are_not_repaired(pottery):
    pottery.write("wiki.toml", '[lint]\nignore = ["wiki/drafts"]')
    real = pottery.write("wiki/drafts/a.md", "[[Vapour]]")
    (pottery.root / "wiki/link.md").symlink_to(real)
    assert "n-017" in fixed(pottery, "[[Vapour]]")
    assert real.read_text() == "[[Vapour]]"


@pytest.mark.parametrize("committed", [False, True])
def test_a_plain_git_merge_is_mended_but_for_a_true_clash(wiki, committed):
    def git(*arguments):
        return subprocess.run(["git", "-C", wiki.root, *arguments], capture_output=True).returncode

    def commit():
        assert git("add", ".") == git("commit", "-m", "Work") == 0

    wiki.write(".gitattributes", "")
    wiki.write("wiki/prose.md", HEAD + "The glaze is green.\n")
    git("init")
    commit()
    for branch in ("red", "blue"):
        git("checkout", "-b", branch, "main")
        wiki.json("save", f"A {branch} pot.", "--to", f"{branch} pot")
        wiki.json("claim", "glaze/colour", branch)
        wiki.write("wiki/prose.md", HEAD + f"The glaze is {branch}.\n")
        commit()
    assert git("merge", "red") == 1
    if committed:
        commit()
    before = wiki.json("lint", "--rule", "merge-markers", code=1)["findings"]
    assert {"wiki/index.md", "wiki/log.md"} <= {each["path"] for each in before}

    after = wiki.json("lint", "--fix", code=1)["findings"]

    assert [each["path"] for each in after if each["severity"] == "error"] == ["wiki/prose.md"]
    assert "open-conflict" in {each["rule"] for each in after}
    for path in ("wiki/index.md", "wiki/log.md"):
        assert "[[red pot]]" in wiki.read(path) and "[[blue pot]]" in wiki.read(path)
    assert "is red." in wiki.read("wiki/prose.md") and "is blue." in wiki.read("wiki/prose.md")


def test_a_baseline_lets_only_new_findings_fail(wiki):
    wiki.write("wiki/old.md", HEAD + "[[gone]]")
    wiki.json("lint", "--update-baseline")
    wiki.write("wiki/old.md", HEAD + "Moved down.\n\n[[gone]]")
    assert wiki.json("lint", "--strict")["findings"] == []
    assert wiki.json("lint", "--no-baseline", code=1)["errors"] == 1
    wiki.write("wiki/old.md", HEAD + "[[gone]]\n[[gone]]\n[[new]]")
    assert [each["line"] for each in wiki.json("lint", code=1)["findings"]] == [6, 7]


def test_an_error_cannot_be_dismissed(wiki):
    wiki.write("wiki/old.md", HEAD + "[[gone]]")
    error = wiki.json("lint", code=1)["findings"][0]
    assert "only warnings" in wiki("lint", "--dismiss", error["id"]).err
    assert wiki.json("lint", "--dismiss", "../x", code=2)["error"]["code"] == "not-found"


def test_a_real_vault_is_repaired_and_restored(shared_vault):
    def working():
        with catalog.reading(Vault(vault.root)) as view:
            return {(e.source, e.dest) for e in view.links() if e.dest and "index" not in e.source}

    vault = shared_vault("research-zh")
    vault.json("init")
    before, links = vault.files(), working()
    assert len(vault.json("lint", "--fix", code=1)["repairs"]) > 300
    assert working() >= links
    assert vault.json("lint", "--fix", code=1)["changed"] == []
    vault.json("undo")
    assert [path for path, data in vault.files().items() if before[path] != data] == ["wiki/log.md"]
