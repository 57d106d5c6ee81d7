"""The roundabout ways in which something private could reach a copy."""

import pytest

PRIVATE = "---\nprivate: true\naliases: [Zebra plan]\n---\nZebra.\n"


@pytest.fixture
def exported(wiki, tmp_path):
    """All the names and text of a Markdown copy and a site."""

    def export():
        for format in ("markdown", "html"):
            wiki.json("export", format, "--out", tmp_path / "out" / format)
        files = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
        return " ".join(f"{path.name} {path.read_text('utf-8')}" for path in files).lower()

    return export


@pytest.mark.parametrize(
    "head",
    [
        '---\nPrivate: "True"\n---',
        "---\npublish: no\n---",
        "+++\nprivate = true\n+++",
        "---\ntags: []\n---\n---\nprivate: true\n---",
        "---\npublish: false\nx: a: b\n---",
    ],
)
def test_privacy_holds_however_it_was_typed(wiki, exported, head):
    wiki.write("wiki/Plan.md", f"{head}\nZebra.\n")
    wiki.write("wiki/Howto.md", "---\nPrivate: false\n---\nOkapi. Write:\n\nprivate: true\n")

    text = exported()

    assert "okapi" in text and "zebra" not in text


@pytest.mark.parametrize(
    "mention",
    ["[[Zebra plan]]", '[Zebra][1]\n\n[1]: Zebra.md "Zebra"', '<a href="Zebra.md">Zebra</a>'],
)
def test_a_private_page_is_not_named_by_alias_reference_or_html(wiki, exported, mention):
    wiki.write("wiki/Zebra.md", PRIVATE)
    wiki.write("wiki/Open.md", f"---\nsummary: On [[Zebra plan]]\n---\nOkapi {mention}\n")

    text = exported()

    assert "okapi (withheld)" in text and "zebra" not in text


@pytest.mark.parametrize("real", ["wiki/personal/Diary.md", "raw/notes.md", ".env"])
def test_a_symbolic_link_publishes_nothing_that_its_file_would_not(wiki, exported, real):
    for link in ("wiki/Link.md", "wiki/link.txt"):
        (wiki.root / link).symlink_to(wiki.write(real, "Zebra.\n"))
    wiki.write("wiki/Open.md", "Okapi [[link.txt]]\n")

    text = exported()

    assert "okapi" in text and "zebra" not in text


def test_nor_does_it_show_an_actor_what_is_restricted(wiki):
    wiki.write("wiki.toml", wiki.read("wiki.toml") + '[access.ola]\nread = ["**", "!hr"]\n')
    (wiki.root / "wiki/Link.md").symlink_to(wiki.write("wiki/hr/Pay.md", "Zebra.\n"))

    assert wiki.json("search", "zebra")["results"] == []
    assert wiki("show", "Link").code == 2
