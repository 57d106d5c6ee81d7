"""Obsidian's Markdown on the site."""

import lxml.html
import pytest

from wikiagent.operations.export.site.body.render import render

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h9" stroke="currentColor"/>{}</svg>'


def html(markdown):
    return render(markdown, "Title", {}).html.strip()


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("a==b and c==d", "a==b and c==d"),
        ("a[0]==b, f(x)==1 and c == d == e", "a[0]==b, f(x)==1 and c == d == e"),
        ("==a **b** c== ===d===", "<mark>a <strong>b</strong> c</mark> ===d==="),
        ("这是==重点==内容", "这是<mark>重点</mark>内容"),
        (r"\=\=a\=\= `==b==`", "==a== <code>==b==</code>"),
        ("From $5 to $10.", "From $5 to $10."),
        ("At https://a.example/b.", 'At <a href="https://a.example/b">https://a.example/b</a>.'),
        (
            "见https://a.example/b。好",
            '见<a href="https://a.example/b">https://a.example/b</a>。好',
        ),
        (
            "obsidian://open?vault=V",
            '<a href="obsidian://open?vault=V">obsidian://open?vault=V</a>',
        ),
        (
            "(https://a.example/_b_(c)) **www.a.example**",
            '(<a href="https://a.example/_b_(c)">https://a.example/_b_(c)</a>) '
            '<strong><a href="http://www.a.example">www.a.example</a></strong>',
        ),
        ("[Ring](tel:+123)", '<a href="tel:+123">Ring</a>'),
        ("[Go](javascript:go)", "[Go](javascript:go)"),
        (r"https\://a.example, b@a.example", "https://a.example, b@a.example"),
        ("H<sub>2</sub>O <u>open", "H<sub>2</sub>O <u>open</u>"),
        ("A List<T> of <name>", "A List&lt;T&gt; of &lt;name&gt;"),
        ("A <script>go()</script>", "A &lt;script&gt;go()&lt;/script&gt;"),
        ('A <a href="javascript:go" onclick="go">b</a>', "A <a>b</a>"),
        (
            'A <b class="badge" id="x" style="color:red;position:fixed">b</b>',
            'A <b style="color:red">b</b>',
        ),
    ],
)
def test_a_line_reads_as_in_obsidian(markdown, expected):
    assert html(markdown).removesuffix("<u>\n</u>").strip() == f"<p>{expected}</p>"


def test_callouts_fold_nest_and_have_types():
    page = lxml.html.fromstring(
        html("> [!FAQ]- Why *so*?\n> Since.\n> > [!note|wide]+\n\n> [!odd] Alone\n\n> \\[!tip] No")
    )
    found = [(c.tag, c.get("class"), c.get("open"), c[0].text_content()) for c in page.find_class("callout")]  # fmt: skip # noqa: E501
    assert found == [
        ("details", "callout question", None, "Why so?"),
        ("details", "callout note", "", "Note"),
        ("div", "callout note", None, "Alone"),
    ]
    assert page.find("blockquote").text_content().strip() == "[!tip] No"


def test_tasks_code_and_diagrams():
    page = lxml.html.fromstring(
        html("- [ ] a\n- [x] b\n- [?] c\n\n```py\nif a < 1: pass\n```\n```mermaid\nA --> B\n```")
    )
    assert [(box.text, "checked" in box.attrib) for box in page.find_class("box")] == [
        (None, False),
        (None, True),
        ("?", False),
    ]
    assert [word.text for word in page.find_class("t-k")] == ["if", "pass"]
    assert page.find("figure").text_content() == "Mermaid diagram, shown as its sourceA --> B\n"


@pytest.mark.parametrize("typed", ["", " <b>and HTML</b>"])
def test_formulas_are_mathml_and_their_text_stays_text(typed):
    page = lxml.html.fromstring(
        html(
            rf"$\mathbb R^2$ $\text{{<img src=x>}}$ $\href{{x}}{{\odd}}$ $\frac{{1}}{{$ {typed}"
            "\n$$\n\\begin{aligned}a &= b\\\\\n\n- c &= d\\end{aligned}\n$$"
        )
    )
    formulas = [" ".join(found.text_content().split()) for found in page.iter("math")]
    assert formulas == ["ℝ2", "<img src=x>", "\\odd", "a=b−c=d"]
    assert len(page.findall(".//mtr")) == 2 and page.find(".//merror") is not None
    assert page.find_class("fault")[0].text_content() == "Formula not understood: \\frac{1}{"
    assert not page.xpath("//img | //*[@href]")


GUIDE = """# Guide
Opening.[^1]

## Mac
### Setup
Drag it.
## Linux
### Setup
Unpack it, see [[Other]] and [the list][ref].[^2] ^unpack

- First
- Second ^Item
  - Nested

| a | b |
|---|---|
| 1 | 2 |
^table

> Quoted
> words.

^quote

## Setup-1
## Results
## Guide
## fn1
## ?

[ref]: Other.md
[^1]: Unused.
[^2]: Used.
"""


def test_a_link_reaches_that_very_place(folder, site):
    folder.write("deep/Guide.md", GUIDE)
    anchors = ("Linux#Setup", "^unpack", "^item", "^table", "^quote", "Setup-1", "Guide")
    folder.write("Other.md", " ".join(f"[[Guide#{anchor}]]" for anchor in anchors))
    out = site(folder)

    setup, *others = map(out.follow, out.find("Other", "article a"))

    assert setup.getnext().text.startswith("Unpack it")
    assert [" ".join(place.text_content().split()) for place in others] == [
        "Unpack it, see Other and the list.[2]",
        "Second Nested",
        "a b 1 2",
        "Quoted words.",
        "Setup-1",
        "Guide",
    ]
    ids = out.page("Guide").xpath("//@id")
    assert len(ids) == len(set(ids)) and "" not in ids
    assert "^" not in out.texts("Guide", "article")[0]
    assert out.texts("Guide", ".contents .depth-1") == ["Setup", "Setup"]


def test_pages_sections_and_blocks_are_embedded(folder, site):
    folder.write("deep/Guide.md", GUIDE)
    folder.write("Other.md", "Other words.")
    folder.write(
        "Host.md", "## Mac\n![[Other]]\n![[Guide#Mac]]\n![[Guide#^unpack]] ![[Guide#^item]]"
    )
    out = site(folder)

    assert out.texts("Host", ".embed") == [
        "Other Other words.",
        "Guide › Mac Mac Setup Drag it.",
        "Guide Unpack it, see Other and the list.[2] Used. ↩︎",
        "Guide Second Nested",
    ]
    links = out.find("Host", ".embed a[href$='Other.html']")
    assert [out.follow(link).findtext(".//h1") for link in links] == ["Other"] * 3
    assert len(out.find("Host", "#mac")) == 1


def test_what_cannot_be_embedded_says_so_in_its_place(folder, site):
    folder.write("A.md", "Start ![[B]] ![[gone.png]] ![[B#Nowhere]] ![[empty.png]] end")
    folder.write("B.md", "Inner ![[A]]")
    folder.write("empty.png", b"")
    for n in range(12):
        folder.write(f"Wide{n}.md", f"![[Wide{n + 1}]]\n" * 9)
    out = site(folder)

    assert out.texts("A", ".fault") == [
        "This embeds itself: A",
        "Missing: gone.png",
        "There is no “Nowhere” to embed in B › Nowhere",
        "Empty or unreadable: empty.png",
    ]
    assert len(out.find("Wide0", ".embed")) == 500


def test_attachments_are_shown_at_their_size(folder, site):
    for name in ("a.jpg", "typed.png", "by reference.png", "sample.png", "s.mp3", "f.mp4", "d.pdf"):
        folder.write(f"img/{name}", name)
    folder.write("ink.svg", SVG.format(""))
    folder.write("active.svg", SVG.format("<script/>"))
    folder.write(
        "Page.md",
        "![[a.jpg|100]] ![A map|64x48](img/a.jpg) ![[ink.svg]] ![[active.svg]] ![r][1]\n"
        '<img src="img/typed.png" width="30" onerror="go()"> `<img src="img/sample.png">`\n'
        "![[s.mp3]] ![[f.mp4]] ![[d.pdf#page=3]] ![Far|9](https://a.example/p.png)\n\n"
        "| a |\n|---|\n| ![[a.jpg\\|20]] |\n\n[1]: <img/by reference.png>\n",
    )
    out = site(folder)

    pictures = out.find("Page", "img")
    assert [(p.get("alt"), p.get("width"), p.get("height")) for p in pictures] == [
        ("a.jpg", "100", None),
        ("A map", "64", "48"),
        ("ink.svg", None, None),
        ("active.svg", None, None),
        ("r", None, None),
        ("typed.png", "30", None),
        ("a.jpg", "20", None),
    ]
    assert pictures[3].get("src").startswith("data:image/svg+xml")
    assert [len(out.find("Page", tag)) for tag in ("audio", "video", "[data$='=3']")] == [1, 1, 1]
    assert out.texts("Page", ".remote") == ["Far at a.example"]
    files = {file.name[13:] for file in (out.folder / "files").iterdir()}
    assert {"active.svg.txt", "typed.png"} <= files and "sample.png" not in files
