"""A citation on the site lands on the words that it rests on, and publishes no others."""

import json
import re
import shutil
from pathlib import Path

import pytest

from wikiagent.text.words import Analyser

NOTES = """# Notes

Zebra opens the meeting. Restores take 40 minutes %%Zebra%% on the
spare <!-- Zebra --> laptop. Zebra closes it.

The *oven* is gas. Zebra again. Flour comes from [[Secret]] on Mondays.

| Shop | Tills |
|---|---|
| Zebra | 1 |
| Quay | 3 |
"""


def words(element):
    return " ".join(element.text_content().split())


@pytest.fixture
def cited(wiki, tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    wiki.json("ingest", tmp_path / "notes.md")
    points = [
        {"text": "A restore needs 40 minutes.", "quote": "Restores take 40 minutes"},
        {"text": "The quay shop has three tills.", "quote": "| Quay | 3 |"},
        {"text": "Flour arrives on Mondays.", "quote": "Flour comes from"},
    ]
    page = {
        "name": "Facts",
        "summary": "Facts.",
        "type": "topic",
        "sections": [{"heading": "A", "statements": points}],
    }
    plan = {"source": "Notes", "summary": "Notes.", "pages": [page]}
    wiki.json("apply", "-", stdin=json.dumps(plan))
    wiki.json("claim", "oven/fuel", "gas", "--source", "Notes", "--quote", "The *oven* is gas.")
    wiki.write("wiki/Secret.md", "---\nprivate: true\n---\nHidden.\n")
    # The passages that ingest chose are published too, and are not the subject here.
    source = "wiki/sources/Notes.md"
    wiki.write(source, re.sub(r"(?m)^.*Zebra.*\n", "", wiki.read(source)))
    return wiki


def test_every_citation_in_the_example_reaches_its_words(at, site, tmp_path):
    wiki = at(shutil.copytree(Path(__file__).parents[2] / "vault-example", tmp_path / "example"))
    out, terms, reached = site(wiki), Analyser().query_terms, 0
    for file in out.folder.glob("pages/**/*.html"):
        article = out.find(file, "article")[0]
        # Only a source's own key passages give a line and no link.
        unlinked = " ".join(article.xpath(".//text()[not(ancestor::a or ancestor::blockquote)]"))
        assert not re.search(r"\bline \d", unlinked)
        for link in article.iter("a"):
            if re.search(r"line \d+$", words(link)):
                landed, around = out.follow(link), link.getparent()
                around = around.getparent() if around.tag == "td" else around
                there = words(landed.find("blockquote") if landed.tag == "figure" else landed)
                assert landed.tag in ("figure", "li", "p")
                if file.parent.name == "claims":
                    assert words(article.find("blockquote")) in there
                elif file.parent.name == "analyses" and around.getnext().tag == "blockquote":
                    assert all(words(each) in there for each in around.getnext())
                else:
                    assert set(terms(words(around).partition(words(link))[0])) & set(terms(there))
                reached += 1
    for card in out.find("decisions.html", ".timeline blockquote"):
        assert words(card) in words(out.follow(card.getparent().cssselect(".facts a")[0]))
    assert reached > 40


def test_only_the_cited_sentences_are_published_until_the_original_is(cited, site):
    out = site(cited)
    landed = [out.follow(link) for link in out.find("Facts", "article li a")]

    assert [words(passage[0]) for passage in landed] == [
        "Restores take 40 minutes on the spare laptop.",
        "| Shop | Tills | | Quay | 3 |",
        "The *oven* is gas. … Flour comes from (withheld) on Mondays.",
    ]
    assert "Zebra" not in out.everything() and "Secret" not in out.everything()
    assert "The original is not part of this site" in out.texts("Notes", "main")[0]

    out = site(cited, "--include", "raw")
    passage = out.follow(out.find("Facts", "article li a")[0])
    assert words(passage[0]).startswith("Zebra opens the meeting. Restores")
    assert words(passage.find(".//mark")) == "Restores take 40 minutes on the spare laptop."
    assert "not part of this site" not in out.texts("Notes", "main")[0]
    assert "Secret" not in " ".join(out.texts("Notes", "main"))
    assert "Zebra" not in site(cited).everything()


def test_a_passage_goes_when_the_page_that_cites_it_does(cited, site):
    assert "spare laptop" in site(cited).texts("Notes", ".passage")[0]
    page = "wiki/topics/Facts.md"
    cited.write(page, cited.read(page).replace("---\n", "---\nprivate: true\n", 1))

    assert site(cited).texts("Notes", ".passage blockquote") == ["The *oven* is gas."]


def test_a_citation_of_an_earlier_version_shows_that_version(cited, site, tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n\nAll is new.\n\nThe oven is electric now.\n")
    cited.json("ingest", tmp_path / "notes.md")
    out = site(cited)

    landed = out.follow(out.find("oven-fuel-*", "article a")[0])

    assert words(landed).startswith("The *oven* is gas.") and "earlier version" in words(landed)


def test_a_miscounted_or_quoted_citation_publishes_nothing(cited, site):
    cited.write("wiki/Hand.md", "Rye is dear ([[Notes]], line 10).\n\n`Opens [[Notes]], line 3`\n")
    out = site(cited)

    assert out.texts("Hand", "article") == ["Rye is dear (Notes, line 10). Opens [[Notes]], line 3"]
    assert "Zebra" not in out.everything()
