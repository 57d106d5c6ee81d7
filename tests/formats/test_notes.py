"""Markdown, text, reST and web pages."""

from dataclasses import replace

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats import extract

CLIPPING = """\
---
title: "Żubry: 12:30 in the forest"
source: "https://example.org/bison"
author:
  - "[[Ola Nowak]]"
published: 4 March 2024
created: 2025-01-01
description: "How bison came back."
rating: 1.10
tags:
  - "clippings"
---
They came back.

## References

1. A book.
"""


def test_a_web_clipping_keeps_its_properties():
    note = extract(CLIPPING.encode(), "clip.md")
    assert (note.title, note.author) == ("Żubry: 12:30 in the forest", "Ola Nowak")
    assert (note.url, note.published) == ("https://example.org/bison", "2024-03-04")
    assert (note.summary, note.tags) == ("How bison came back.", ("clippings",))
    assert note.properties == {"created": "2025-01-01", "rating": "1.10"}
    assert (note.text, note.body) == (CLIPPING, range(13, 15))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be", "cp1250"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_however_a_note_was_saved_it_reads_the_same(codec, newline):
    text = CLIPPING + "Żubry wróciły do puszczy, gdzie żyją spokojnie i mają się świetnie.\n"
    saved = text.replace("\n", newline).encode(codec)
    document = extract(saved, "CLIP.MD")
    assert replace(document, warnings=()) == extract(text.encode(), "clip.md")
    assert (f"guessed as {codec}" in str(document.warnings)) == (codec in ("utf-16-be", "cp1250"))


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "# The **real** [title](x.md)\n\nText.", "The real title"),
        ("a.md", "Underlined\n==========\n\nText.", "Underlined"),
        ("my_notes.md", "```\n# a comment\n```\n", "my notes"),
        ("Trip.md", "## Monday\n\nRain.\n\n## Tuesday\n\nSun.", "Trip"),
        ("a.md", '+++\ntitle = "From TOML"\n+++\nText.', "From TOML"),
        ("a.md", '{\n"title": "From JSON"\n}\nText.', "From JSON"),
        ("a.rst", ".. _label:\n\n=====\nGuide\n=====\n\nText.", "Guide"),
        ("a.txt", "Board meeting\n\nWe met.", "Board meeting"),
        ("memo.txt", "We met.\n\nThen we left.", "memo"),
        ("talk.txt", "Ann: hello\nBob: hi\n", "talk"),
        ("stdin", "---\ntitle: Piped\n---\nText.", "Piped"),
        ("README", "# No extension\nText.", "No extension"),
    ],
)
def test_titles(name, text, title):
    assert extract(text.encode(), name).title == title


def test_a_terminal_log_is_text_despite_its_control_codes():
    log = b"\x1b[32mPassed\x1b[0m: every one of the checks on the hive\0 has now finished.\n"
    assert extract(log, "run.log").text == (
        "Passed: every one of the checks on the hive has now finished.\n"
    )


def test_invalid_frontmatter_costs_only_the_properties():
    note = extract(b"---\ntitle: [oops\n---\n# Kept\n", "a.md")
    assert note.title == "Kept"
    assert "properties were not read" in note.warnings[0]


def test_a_web_page_gives_its_article_and_not_its_menus():
    article = "".join(f"<p>Hive {n} made honey all through the long summer.</p>" for n in range(9))
    page = f"""<!doctype html><html><head><title>Honey - Bee News</title>
        <link rel="canonical" href="https://example.org/honey">
        <script type="application/ld+json">{{"@graph": [{{"@type": "NewsArticle",
          "author": [{{"name": "Ann Lee"}}], "datePublished": "2024-03-04T10:00:00Z"}}]}}</script>
        </head><body><nav><a href="/">Home</a></nav>
        <div class="sidebar"><a href="/a">Popular</a> <a href="/b">Subscribe</a></div>
        <div><h1>Honey</h1>{article}<p style="display: none">Hidden order</p></div>
        <footer>Cookie policy</footer></body></html>"""
    document = extract(page.encode(), "saved")
    assert (document.format, document.title, document.author) == ("html", "Honey", "Ann Lee")
    assert (document.published, document.url) == ("2024-03-04", "https://example.org/honey")
    assert document.text.count("made honey") == 9
    assert not any(word in document.text for word in ("Home", "Subscribe", "Cookie", "Hidden"))


def test_marked_content_is_kept_whole_with_its_code():
    page = """<div class="sidebar">Contents</div><main><h2>Run<a href="#run">#</a></h2>
        <p>Start it:</p><pre><code>hive up</code><button>Copy</button></pre></main>Legal"""
    assert extract(page.encode(), "a.html").text == "## Run\n\nStart it:\n\n```\nhive up\n```\n"


def test_plain_html_is_kept_whole_in_its_stated_encoding():
    page = '<meta charset="koi8-r"><h2>Да</h2><ul><li>a_b<li>c</ul><pre>x  y</pre>'
    text = extract(page.encode("koi8-r"), "a.htm").text
    assert text == "## Да\n\n- a_b\n- c\n\n```\nx  y\n```\n"


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.md", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.md", bytes(range(256)) * 4, "binary"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "image"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "unsupported"),
        ("a.tgz", b"\x1f\x8b\x08\0", "unsupported"),
        ("a.html", b"<div id=app></div><script src=app.js></script>", "empty"),
        ("a.html", b"<div>" * 5000 + b"deep", "too-deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_for_their_true_reason(name, data, code):
    with pytest.raises(WikiError) as caught:
        extract(data, name)
    assert caught.value.code == code


def test_text_past_the_limit_is_refused():
    with pytest.raises(WikiError, match="larger than the limit of 50 MB"):
        extract(b"a" * (51 * 2**20), "a.txt")
