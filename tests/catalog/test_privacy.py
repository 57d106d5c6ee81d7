"""Every spelling of "private", crossed with every way that a page's words can get out."""

import pytest

from wikiagent.catalog import reading
from wikiagent.catalog.privacy import requested_privacy
from wikiagent.vault import Vault

PRIVATE = {
    "plain": "---\nprivate: true\n---",
    "capitals": '---\nPrivate: "True"\n---',
    "any word": "---\nprivate: only for me\n---",
    "list": "---\nprivate:\n  - yes\n---",
    "flow": "---\n{private: true}\n---",
    "repeated": "---\nprivate: true\nprivate: false\n---",
    "indented": "---\ntags:\n  private: true\n---",
    "no space": "---\nprivate:true\n---",
    "no colon": "---\nprivate true\n---",
    "wide colon": "---\nprivate：true\n---",
    "invalid": "---\ntitle: a: [\n'PRIVATE' : on\n---",
    "toml": "+++\nprivate = true\n+++",
    "second block": "---\ntags: []\n---\n---\nprivate: true\n---",
    "blank above": "\n---\nprivate: true\n---",
    "title above": "# Pay\n\n---\nprivate: true\n---",
    "slip above": "x\n---\nprivate: true\n---",
    "unclosed": "---\nprivate: true\n",
    "unopened": "date created: today\nprivate: true\n---",
    "long dashes": "—\nprivate: “true”\n—",
    "pasted": "```yaml\n---\nprivate: true\n---\n```",
    "windows": "\ufeff---\r\nprivate: true\r\n---\r",
    "conflict": "---\n<<<<<<< ours\nprivate: false\n=======\nprivate: true\n>>>>>>> theirs\n---",
    "both": "---\npublish: false\nprivate: true\n---",
}
UNPUBLISHED = {
    "publish": "---\npublish: false\n---",
    "publish capitals": "---\nPublish: No # not yet\nprivate: false\n---",
    "publish invalid": "---\npublish: off\nx: a: b\n---",
    "publish toml": "+++\npublish = false\n+++",
}
PUBLIC = {
    "none": "",
    "denied": "---\nPrivate: false # for now\npublish: true\n---",
    "empty": "---\nprivate:\npublish:\n---",
    "comment": "---\n# private: true\ntags: [private]\n---",
    "prose": "Set this:\n\nprivate: true",
    "example": "# Hiding a note\n\n```yaml\n---\npublish: false\n---\n```",
    "sentence": "Private: a member that only its class can see.\nPrivate equity",
}
HEADERS = PRIVATE | UNPUBLISHED | PUBLIC
PAGE = "wiki/concepts/Walrus.md"
SENTENCE = "The director salary is 91234 euros a year."


@pytest.mark.parametrize("spelling", HEADERS)
def test_no_way_out_takes_a_private_page_and_each_takes_a_public_one(wiki, tmp_path, spelling):
    text, public = f"{HEADERS[spelling]}\n\n{SENTENCE}\n", spelling in PUBLIC
    wiki.write(PAGE, text)
    wiki.json("save", "The director salary is set by the board each year.", "--to", "Board")
    with reading(Vault(wiki.root, "ola")) as view:
        stored = view.page(PAGE).privacy
    assert stored == ("" if public else "private" if spelling in PRIVATE else "unpublished")

    wiki.json("query", "What is the director salary?", "--save")
    (answer,) = (wiki.root / "wiki/analyses").glob("*.md")
    assert "91234" in answer.read_text(encoding="utf-8")
    (tmp_path / "okapi.md").write_bytes(text.replace("91234", "55667").encode())
    wiki.json("ingest", tmp_path / "okapi.md", "--title", "Okapi")
    wiki.json("claim", "pay/narwhal", "55667", "--source", tmp_path / "okapi.md")
    wiki.json("export", "markdown", "--out", tmp_path / "out")
    exported = {
        file.relative_to(tmp_path / "out").as_posix(): file.read_text(encoding="utf-8")
        for file in (tmp_path / "out").rglob("*.md")
    }
    index, log = wiki.read("wiki/index.md"), wiki.read("wiki/log.md")
    ways_out = {
        "index": "[[Walrus" in index,
        "log": "narwhal" in log,
        "saved answer": f"analyses/{answer.name}" in " ".join(exported),
        "claim": "narwhal" in wiki.read("wiki/current.md"),
        "ingest": "okapi" in (index + log).lower(),
        "export": "91234" in "".join(exported.values()),
        "exported source": "55667" in "".join(exported.values()),
        "merge": wiki("merge", PAGE, "Board", "--dry-run").code == 0,
    }
    assert ways_out == dict.fromkeys(ways_out, public)


@pytest.mark.parametrize("spelling", ["capitals", "toml", "publish"])
def test_saved_text_keeps_the_privacy_that_its_header_asks_for(wiki, spelling):
    wiki.json("save", "-", "--to", "Walrus", stdin=f"{HEADERS[spelling]}\n{SENTENCE}\n")
    assert "Walrus" not in wiki.read("wiki/index.md") + wiki.read("wiki/log.md")


@pytest.mark.parametrize(
    ("path", "type"), [("wiki/personal/Pay.md", "concept"), ("wiki/Pay.md", "personal")]
)
def test_an_answer_that_quotes_a_personal_page_is_private(wiki, path, type):
    wiki.write(path, f"---\ntype: {type}\n---\n{SENTENCE}\n")
    wiki.json("query", "What is the director salary?", "--save")
    (answer,) = (wiki.root / "wiki/analyses").glob("*.md")
    assert requested_privacy(answer.read_text(encoding="utf-8")) == "private"
