"""Files in the formats of note-taking apps, wikis and reference managers."""

import json

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats import extract


def read(text, name):
    return extract(text.encode(), name)


def macro(name, inner="", **parameters):
    given = "".join(
        f'<ac:parameter ac:name="{k}">{v}</ac:parameter>' for k, v in parameters.items()
    )
    return f'<ac:structured-macro ac:name="{name}">{given}{inner}</ac:structured-macro>'


@pytest.mark.parametrize("name", ["a.xhtml", "a.xml", "a"])
def test_confluence_storage_format(name):
    status = macro("status", colour="Green", title="DONE")
    task = (
        "<ac:task><ac:task-id>7</ac:task-id><ac:task-status>{}</ac:task-status>"
        "<ac:task-body>{}</ac:task-body></ac:task>"
    )
    page = read(
        '<h1>Deploy</h1><p>See <ac:link><ri:page ri:content-title="Rollback > fast"/></ac:link> by'
        f' <time datetime="2026-03-03" /> please. {status}</p>'
        + macro(
            "code", "<ac:plain-text-body><![CDATA[a <b>\nc]]></ac:plain-text-body>", language="sh"
        )
        + macro("warning", "<ac:rich-text-body><p>It is hot.</p></ac:rich-text-body>")
        + f"<ac:task-list>{task.format('complete', 'Load')}{task.format('incomplete', 'Fire')}"
        + '</ac:task-list><ac:image><ri:attachment ri:filename="a.png" /></ac:image>'
        + macro("toc")
        + macro("include"),
        name,
    )
    assert page.text == (
        "# Deploy\n\nSee Rollback > fast by 2026-03-03 please. DONE\n\n```\na <b>\nc\n```\n\n"
        "Warning\n\nIt is hot.\n\n- [x] Load\n- [ ] Fire\n"
    )
    assert page.warnings == ("left out of its text: 1 include macro, 1 picture",)


def test_a_page_of_confluences_html_export():
    page = read(
        '<html><head><title>Studio : Firing</title></head><body class="aui-theme-default">'
        '<ol id="breadcrumbs"><li>Studio</li></ol><div class="page-metadata">Created by '
        '<span class="author"> Ada</span>, last modified on Mar 03, 2026</div>'
        '<div id="main-content"><p>Fire slowly.</p></div><p>Document generated on May 1, 2026</p>',
        "Firing_65537.html",
    )
    assert (page.title, page.author, page.published) == ("Firing", "Ada", "2026-03-03")
    assert page.text == "# Firing\n\nFire slowly.\n"


def test_confluences_export_to_word():
    page = read(
        "Date: Sat, 18 Oct 2025 11:36:57 +0000 (UTC)\r\nMessage-ID: <1@a>\r\n"
        "Subject: Exported From Confluence\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n--B\r\n'
        "Content-Type: text/html; charset=UTF-8\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        "Content-Location: file:///C:/exported.html\r\n\r\n"
        "<html><body><h1>Rota</h1><p>The caf=C3=A9 ki=\r\nln.</p></body></html>\r\n--B--\r\n",
        "Rota.doc",
    )
    # The day of the export is not the page's.
    assert (page.title, page.published, page.text) == ("Rota", "", "# Rota\n\nThe café kiln.\n")


def test_a_page_of_notions_html_export_is_kept_whole():
    page = read(
        '<html><body><article class="page sans"><header><h1>Firing</h1><table><tr><th>Created</th>'
        "<td>@March 3, 2026 10:00 AM</td></tr><tr><th>Created by</th><td>Ada</td></tr></table>"
        '</header><div class="page-body"><p><a href="a.html">The rota for the spring</a></p>'
        "<pre><code>fire</code></pre></div></article></body></html>",
        f"Firing {'1a' * 16}.html",
    )
    assert (page.title, page.author, page.published) == ("Firing", "Ada", "2026-03-03")
    assert page.text.endswith("The rota for the spring\n\n```\nfire\n```\n")


def test_logseq_properties_and_names():
    page = read("tags:: [[Glaze]], green\ndate:: [[Mar 3rd, 2026]]\nid:: 1\n\n- Mix.\n", "A___B.md")
    assert (page.title, page.tags, page.published) == ("A/B", ("Glaze", "green"), "2026-03-03")
    assert (page.properties, page.body.start) == ({}, 4)
    assert read("- Fired the kiln.\n", "journals/2026_03_04.md").published == "2026-03-04"


def test_an_excalidraw_drawing():
    ends = {"startBinding": {"elementId": "a"}, "endBinding": {"elementId": "b"}}
    elements = [
        {"type": "text", "text": "Dryer", "containerId": "b", "y": 9},
        {"type": "text", "text": "Big\nkiln", "containerId": "a", "y": 1},
        {"type": "text", "text": "Shed", "isDeleted": True},
        {"type": "arrow", "id": "c"} | ends,
    ]
    drawing = read(json.dumps({"type": "excalidraw", "elements": elements}), "Layout.excalidraw")
    assert (drawing.title, drawing.text) == ("Layout", "- Big kiln\n- Dryer\n- Big kiln → Dryer\n")


def test_a_drawing_of_obsidians_plugin():
    drawing = read(
        "---\n\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW. ⚠== More.\n\n"
        "Our yard. %%Too small.%%\n\n%%\n# Excalidraw Data\n\n## Text Elements\n"
        "Kiln feeds\nthe dryer ^a1b2c3d4\n\nShed ^e5f6g7h8\n\n## Drawing\n"
        "```compressed-json\nN4IgLg\n```\n%%",
        "Layout.excalidraw.md",
    )
    assert drawing.title == "Layout"
    assert drawing.text.endswith("---\n\nOur yard.\n\n- Kiln feeds the dryer\n- Shed\n")
    assert "compressed" in drawing.warnings[0]


def test_org_line_for_line():
    lines = [
        ("#+TITLE: Studio", "# Studio"),
        ("#+DATE: <2026-03-03 Tue>", "Date: 2026-03-03"),
        ("#+FILETAGS: :kiln:clay:", ""),
        ("* DONE Firing [2026-04-01 Wed] :hot:", "## DONE Firing 2026-04-01 (hot)"),
        (":PROPERTIES:", ""),
        (":ID: 5e1f", ""),
        (":CONE: 6", "Cone: 6"),
        (":END:", ""),
        ("  On +Monday+ *Friday*, see [[id:1][the rota]].", "On ~~Monday~~ Friday, see the rota."),
        ("1 + 2 + 3 in /usr/bin/ by C++ or C++", "1 + 2 + 3 in /usr/bin/ by C++ or C++"),
        ("+ [X] Load", "- [x] Load"),
        ("#+begin_src sh", "```sh"),
        ("# +a+", "# +a+"),
        ("#+end_src", "```"),
        ("* COMMENT Old", ""),
        ("We fire daily.", ""),
        ("* Next", "## Next"),
    ]
    note = read("\n".join(org for org, _ in lines), "a.org")
    assert note.text.split("\n") == [markdown for _, markdown in lines]
    assert (note.title, note.published, note.tags) == ("Studio", "2026-03-03", ("kiln", "clay"))
    assert note.warnings == ("left out of its text: 1 comment",)


def test_bibtex():
    library = read(
        '@string{jc = "Journal of Clay"}\n@article{m1, title = {The {K}iln at 5% \\& {\\"O}fen},\n'
        ' author = {M{\\"u}ller, Ada and {Clay and Co}}, journal = jc, year = 2020, month = mar,\n'
        " file = {/home/ada/a.pdf}, abstract = {It is hot.}}\n"
        "@book{m1, title = {Glazes}, year = {2019}}\n@book{bad, title = {Cut",
        "a.bib",
    )
    assert library.text == (
        "## 2019\n\n### Glazes\n\n- key: m1\n- type: book\n- date: 2019\n\n"
        "## 2020-03\n\n### The Kiln at 5% & Öfen\n\n- key: m1\n- type: article\n"
        "- author: Ada Müller, Clay and Co\n- journal: Journal of Clay\n- date: 2020-03\n\n"
        "It is hot.\n"
    )
    assert library.warnings[0] == "it is invalid BibTeX at line 6"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("@book{a, title = {Cut", "a.bib"),
        ('{"elements": 3}', "a.excalidraw"),
        ("<a><b></a>", "a.enex"),
    ],
)
def test_damaged_files_are_refused(text, name):
    with pytest.raises(WikiError) as raised:
        read(text, name)
    assert raised.value.code == "corrupt"
