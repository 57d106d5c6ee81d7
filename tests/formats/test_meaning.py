"""What a document shows by its type or its layout is in its text, or is counted in a note."""

import io
import shutil
import subprocess

import pytest
from sample_files import WORD, column, docx, paragraph, pdf, zipped

from wikiagent.errors import WikiError
from wikiagent.formats import extract
from wikiagent.sources.statements import statements

DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def web_page(body, css=""):
    return extract(f"<html><head><style>{css}</style></head><body>{body}".encode(), "a.html")


def book(body, css=""):
    item = '<item id="c" href="text/c.xhtml" media-type="application/xhtml+xml"/>'
    link = '<link rel="stylesheet" href="../s.css"/>'
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b.opf"/></container>',
        "b.opf": f'<package>{item}<itemref idref="c"/></package>',
        "text/c.xhtml": f"<html><head>{link}</head><body>{body}</body></html>",
        "s.css": css,
    }
    return extract(zipped(files), "a.epub")


def letter(body, css=""):
    head = "To: a@example.com\nContent-Type: text/html; charset=utf-8\n\n"
    return extract(f"{head}<style>{css}</style>{body}".encode(), "a.eml")


@pytest.mark.parametrize("read", [web_page, book, letter])
@pytest.mark.parametrize(
    ("body", "css", "text"),
    [
        ("<p>10<sup>-6</sup> g of CO<sub>2</sub>, 2<sup>n+1</sup>, 3<sup>rd</sup></p>", "",
         "10⁻⁶ g of CO₂, 2^(n+1), 3rd"),
        ('<p>10<span class="up">6</span></p>', "p > .up {vertical-align: super}", "10⁶"),
        ('<p>10<span style="position:relative;top:-4pt">6</span></p>', "", "10⁶"),
        ("<p><b>Total</b><span>12</span></p>", "", "Total 12"),
        ('<p>40<sup><a href="#n">2</a></sup> euros</p><ol><li id="n">Net.</li></ol>', "",
         "40[^2] euros\n\n[^2]: Net."),
        ('<p>On <b class="x">3</b><i class="x"> May</i> 17 June</p>',
         ".x {text-decoration: underline line-through}", "On ~~3 May~~ 17 June"),
        ('<p class="x y">Kept</p>',
         ".x.y {text-decoration: none} .x {text-decoration: line-through}", "Kept"),
        ("<del><p>One. Two.</p><p>Three</p></del>", "", "~~One.~~ ~~Two.~~\n\n~~Three~~"),
        ("<ul><li><input type=checkbox checked>Fire</li><li>☐Glaze</li></ul>", "",
         "- [x] Fire\n- [ ] Glaze"),
        ('<p><button role="checkbox" aria-checked="true"></button>Paid</p>', "", "[x] Paid"),
        ('<ol start="3"><li>Dry</li><ol type="a"><li>Slowly</li></ol><li value="7">Fire</li></ol>',
         "", "3. Dry\n   - a. Slowly\n7. Fire"),
        ('<ul class="lst-kix_a-0"><li>Pots</li></ul><ul class="lst-kix_a-1"><li>Cups</li></ul>', "",
         "- Pots\n  - Cups"),
        ("<table><tr><th></th><th colspan=2>2025</th></tr><tr><td>A</td><td>1|2</td>"
         "<td rowspan=2>9</td></tr><tr><td>B</td><td>3</td></tr></table>", "",
         "|  | 2025 | 2025 |\n| --- | --- | --- |\n| A | 1\\|2 | 9 |\n| B | 3 | 9 |"),
        ("<table><tr><td><table><tr><td><p>Closed.</p><p>Sorry.</p></td></tr></table></td>"
         "<td>Shop</td></tr></table>", "", "Closed.\n\nSorry.\n\nShop"),
        ('<p>Is <span class="tag">red</span><span class="tag">hot</span>, <i>K</i><b>iln</b></p>',
         "", "Is red hot, Kiln"),
        ('<p class="row"><span>12</span><span>30</span></p>', ".row {display: flex}", "12 30"),
        ("<p><math><msup><mn>10</mn><mn>6</mn></msup></math></p>", "", "10^6"),
    ],
)  # fmt: skip
def test_html_keeps_its_meaning_in_every_format_that_holds_it(read, body, css, text):
    assert read(body, css).text.removeprefix("To: a@example.com\n\n") == f"{text}\n"


def test_an_article_among_menus_keeps_its_meaning_and_counts_the_rest():
    prose = "<p>The studio fires its kiln twice a week, and members book a shelf before that.</p>"
    page = web_page(
        f'<div class="menu"><a href="/">Home</a></div><div class="post">{prose * 3}'
        "<p>The tank held 10<sup>6</sup> cells on <s>3 May</s> 17 June, as the log shows.</p>"
        '<ol start="4"><li>Load the shelves.</li><li>Close the door of the kiln.</li></ol>'
        '<img src="a.png"><img src="b.gif" width="1"></div><footer>Shop</footer>'
    )
    assert "10⁶ cells on ~~3 May~~ 17 June" in page.text
    assert "4. Load the shelves.\n5. Close the door of the kiln." in page.text
    assert page.warnings == ("left out of its text: 1 picture",)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def item(text, level=0, number=1):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    return f"<w:p><w:pPr>{numbered}</w:pPr>{run(text)}</w:p>"


def word_part(name, content):
    return {f"word/{name}.xml": f'<w:{name} xmlns:w="{WORD}">{content}</w:{name}>'}


def test_word_runs_keep_their_meaning_through_styles():
    styles = (
        '<w:style w:type="character" w:styleId="A"><w:rPr><w:dstrike/></w:rPr></w:style>'
        '<w:style w:type="character" w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    runs = [
        run("n "), run("3 May", '<w:rStyle w:val="B"/>'), run(" it held 10"),
        run("6", '<w:vertAlign w:val="superscript"/>'), run(" secret", "<w:vanish/>"),
        run(" cells.", '<w:rStyle w:val="B"/><w:dstrike w:val="0"/>'),
    ]  # fmt: skip
    cap = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("O")}</w:p>'
    data = docx(f"{cap}<w:p>{''.join(runs)}</w:p>", **word_part("styles", styles))
    document = extract(data, "a.docx")
    assert document.text == "On ~~3 May~~ it held 10⁶ cells.\n"
    assert document.warnings == ("left out of its text: 1 hidden passage",)


def test_word_lists_have_the_numbers_that_word_shows():
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (start, form, text) in enumerate(
            [(4, "decimal", "%1."), (1, "lowerRoman", "%1(%2)")]
        )
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    kind = '<w:abstractNumId w:val="0"/>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        f'<w:num w:numId="1">{kind}</w:num><w:num w:numId="2">{kind}{again}</w:num>'
    )
    body = item("Dry") + item("Air", 1) + item("Sun", 1) + paragraph("Wait.") + item("Fire")
    data = docx(body + item("Hot", 1) + item("Sell", 0, 2), **word_part("numbering", numbering))
    assert extract(data, "a.docx").text == (
        "4. Dry\n   - 4(i) Air\n   - 4(ii) Sun\n\nWait.\n\n5. Fire\n   - 5(i) Hot\n1. Sell\n"
    )


def test_word_smartart_is_read_and_macros_and_comments_are_counted():
    points = "".join(
        f'<pt modelId="{n}"><t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></t></pt>'
        for n, text in enumerate(["Bisque", "Firing"])
    )
    model = f'{points}<cxn srcId="1" destId="0"/>'
    parts = word_part("comments", '<w:comment w:id="1"/>') | {
        "word/vbaProject.bin": "x",
        "word/d.xml": f'<dataModel xmlns="{DRAWING}/diagram" xmlns:a="{DRAWING}/main">'
        f"{model}</dataModel>",
        "word/_rels/document.xml.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/'
        'package/2006/relationships">'
        '<Relationship Id="d" Type="t" Target="d.xml"/></Relationships>',
    }
    shown = f'<w:r><w:drawing><relIds xmlns:r="{RELATIONS}" r:dm="d"/></w:drawing></w:r>'
    document = extract(docx(f"<w:p>{run('Steps:')}{shown}</w:p>", **parts), "a.docx")
    assert document.text == "Steps:\n\n- Firing\n  - Bisque\n"
    assert document.warnings == ("left out of its text: 1 comment, 1 macro project",)


def saved(office_file, name):
    data = io.BytesIO()
    office_file.save(data)
    return extract(data.getvalue(), name)


def test_slides_keep_their_meaning_and_their_numbers():
    deck = pytest.importorskip("pptx").Presentation()
    hidden, slide = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2))
    hidden.shapes.add_textbox(0, 0, 9, 9).text = "Old plan"
    hidden.element.set("show", "0")
    frame = slide.shapes.add_textbox(0, 0, 9, 9).text_frame
    for level, runs in (
        (0, [("10", {}), ("6", {"baseline": "30000"})]),
        (1, [("3 May", {"strike": "sngStrike"}), (" 17 June", {})]),
        (0, [("☑ Paid", {})]),
    ):
        line = frame.add_paragraph()
        line.level = level
        style = line._p.get_or_add_pPr()
        kind = {"type": "alphaLcParenR" if level else "arabicPeriod"}
        style.append(style.makeelement(f"{{{DRAWING}/main}}buAutoNum", kind))
        for text, attributes in runs:
            (piece := line.add_run()).text = text
            piece._r.get_or_add_rPr().attrib.update(attributes)
    table = slide.shapes.add_table(3, 2, 0, 99, 99, 99).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {
        (0, 0): "Site",
        (0, 1): "Kiln",
        (1, 0): "N",
        (1, 1): "A",
        (2, 1): "B",
    }.items():
        table.cell(*place).text = text
    document = saved(deck, "a.pptx")
    assert document.text.split("\f")[1] == (
        "1. 10⁶\n   - a) ~~3 May~~ 17 June\n2. [x] Paid\n\n"
        "| Site | Kiln |\n| --- | --- |\n| N | A |\n| N | B |\n"
    )
    assert "Old plan" not in document.text
    assert document.warnings == ("left out of its text: 1 hidden slide",)


def test_cells_keep_their_meaning():
    openpyxl = pytest.importorskip("openpyxl")
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    workbook = openpyxl.Workbook()
    sheet = workbook.active
    million = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    for row in (["Site", "Cells", "Fee"], ["N", million, 40], [None, "Gone", "=C2*2"]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet["B3"].font = openpyxl.styles.Font(strike=True)
    sheet["C2"].number_format = "#,##0.00\\ [$€-407]"
    document = saved(workbook, "a.xlsx")
    assert document.text.endswith("| N | 10⁶ | 40 € |\n| N | ~~Gone~~ |  |\n")
    assert document.warnings == ("left out of its text: 1 formula with no saved value",)


def test_a_pdf_keeps_exponents_footnotes_struck_words_and_nesting():
    words = "The tank that stands behind the old studio held 10"
    page = [
        (72, 700, 10, words), (72 + 6 * len(words), 704, 6, "6"),
        (72, 670, 10, "The fee that each of the members pays is 40"), (330, 674, 6, "1"),
        (72, 640, 10, "The launch is on 3 May 17 June."), (72, 610, 10, "Underlined words stay."),
        (72, 580, 10, "1. Dry"), (96, 568, 10, "a\\) Slowly"), (72, 556, 10, "2. Fire"),
        (72, 60, 8, "1 Before tax."),
    ]  # fmt: skip
    rules = "174 642.8 30 0.5 re f 72 608.5 60 0.5 re f"
    assert extract(pdf(page, before=rules), "a.pdf").text.split("\n\n") == [
        f"{words}⁶",
        "The fee that each of the members pays is 40[^1]",
        "The launch is on ~~3 May~~ 17 June.",
        "Underlined words stay.",
        "1. Dry\n   - a) Slowly\n2. Fire",
        "[^1]: Before tax.\n",
    ]


def test_a_pdf_form_and_a_reviewer_s_marks_are_read_or_counted():
    notes = (
        "/Annots [<< /Subtype /Widget /T (a) /AS /Yes /Rect [58 698 68 708] >>"
        " << /Subtype /Widget /T (b) /AS /Off /Rect [58 686 68 696] >>"
        " << /Subtype /StrikeOut /Rect [108 686 132 696] >>"
        " << /Subtype /Text /Contents (Why?) /Rect [0 0 9 9] >>]"
    )
    document = extract(pdf(column(["Drain", "Paint blue"]), entries=notes), "a.pdf")
    assert document.text == "[x] Drain\n[ ] Paint ~~blue~~\n"
    assert document.warnings == ("left out of its text: 1 comment",)


def test_an_arabic_ligature_keeps_the_order_of_its_letters():
    letters = "4 beginbfchar <20> <0020> <41> <0645> <42> <06440627> <43> <0633> endbfchar"
    data = pdf(column(["ABC ABC"]), letters=f"begincmap {letters} endcmap")
    assert extract(data, "a.pdf").text == "سلام سلام\n"


def captions(*cues):
    timed = (f"00:{n:02}.000 --> 00:{n:02}.900\n{cue}\n" for n, cue in enumerate(cues))
    text = extract("\n".join(["WEBVTT\n", *timed]).encode(), "a.vtt").text
    return [turn[11:] for turn in text.strip().split("\n\n")]


def test_any_display_name_keeps_its_words_and_an_unnamed_cue_is_nobody_s():
    cues = [
        "Ada North: We keep it.", "cy | Studio: I will pay.", "Ada North: So the plan is: no.",
        "Bo van Dijk: Sell it.", "+1 555 0100: Hello?", "Who said that?", "李明 🚗: 好",
    ]  # fmt: skip
    assert captions(*cues) == cues


def test_in_subtitles_a_name_holds_until_the_next_turn():
    assert captions("ADA: We keep it.", "And the point is: it works.", "- No.", "NOTE that.") == [
        "ADA: We keep it. And the point is: it works.",
        "- No. NOTE that.",
    ]


def test_a_letter_keeps_its_sender_and_its_flowed_lines():
    head = "From: Ola <ola@example.com>\nContent-Type: "
    flowed = f"{head}text/plain; format=flowed\n\n> Ship on \n> Friday. \nWe ship \n From Monday.\n"
    assert extract(flowed.encode(), "a.eml").text.endswith(
        "> Ship on Friday.\nWe ship From Monday.\n"
    )
    related = f"{head}multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\nHi\n--b--\n"
    assert extract(related.encode(), "a.eml").author == "Ola"


def test_a_table_past_the_limit_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("wikiagent.formats.csv._rows", None)
    with pytest.raises(WikiError, match="as a table it is larger than the limit of 50 MB"):
        extract(b"a,b,c,d,e,f,g,h\n" * 1_800_000, "a.csv")


EVERYTHING = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="{0}office:1.0" xmlns:text="{0}text:1.0" xmlns:style="{0}style:1.0"
 xmlns:table="{0}table:1.0" xmlns:fo="{0}xsl-fo-compatible:1.0" office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>
<style:style style:name="up" style:family="text">
 <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="down" style:family="text">
 <style:text-properties style:text-position="sub 58%"/></style:style>
<style:style style:name="out" style:family="text">
 <style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="P" style:family="paragraph">
 <style:paragraph-properties fo:margin-bottom="0.4cm"/></style:style>
<text:list-style style:name="L">
 <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."
  text:start-value="3"><style:list-level-properties text:min-label-width="0.6cm"/>
 </text:list-level-style-number>
 <text:list-level-style-number text:level="2" style:num-format="a" style:num-suffix=".">
  <style:list-level-properties text:space-before="1cm" text:min-label-width="0.6cm"/>
 </text:list-level-style-number>
</text:list-style>
</office:automatic-styles>
<office:body><office:text>
<text:p text:style-name="P">The tank held 10<text:span text:style-name="up">6</text:span> cells in
H<text:span text:style-name="down">2</text:span>O.</text:p>
<text:p text:style-name="P">The fee is 40<text:note text:note-class="footnote"><text:note-citation
>1</text:note-citation><text:note-body><text:p>Before tax.</text:p></text:note-body></text:note>
euros.</text:p>
<text:p text:style-name="P">The launch is on <text:span text:style-name="out">3 May</text:span>
17 June.</text:p>
<text:p text:style-name="P">☒ Drain the tank.</text:p>
<text:p text:style-name="P">☐ Paint the shed.</text:p>
<text:list text:style-name="L"><text:list-item><text:p>Dry the pots.</text:p>
<text:list><text:list-item><text:p>Keep them covered.</text:p></text:list-item></text:list>
</text:list-item>
<text:list-item><text:p text:style-name="P">Fire the kiln.</text:p></text:list-item>
</text:list>
<text:p text:style-name="P">كلام لا سلام</text:p>
<table:table><table:table-column table:number-columns-repeated="3"/>
<table:table-row>{1}Site{2}{1}Kiln{2}{1}Cone{2}</table:table-row>
<table:table-row><table:table-cell table:number-rows-spanned="2"><text:p>North{2}{1}Gas{2}{1}10{2}
</table:table-row>
<table:table-row><table:covered-table-cell/>{1}Wood{2}{1}12{2}</table:table-row>
</table:table>
</office:text></office:body></office:document>
""".format(
    "urn:oasis:names:tc:opendocument:xmlns:",
    "<table:table-cell><text:p>",
    "</text:p></table:table-cell>",
)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["docx", "html", "pdf"])
def test_one_document_says_the_same_in_each_format_that_libreoffice_saves(kind, tmp_path):
    (tmp_path / "a.fodt").write_text(EVERYTHING, encoding="utf-8")
    line = ["soffice", "--headless", "--convert-to", kind, "a.fodt"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    document = extract((tmp_path / f"a.{kind}").read_bytes(), f"a.{kind}")
    assert [each.text for each in statements(document.text, document.body, kind)] == [
        "The tank held 10⁶ cells in H₂O.",
        "The fee is 40 euros.",
        "The launch is on 17 June.",
        "[x] Drain the tank.",
        "[ ] Paint the shed.",
        "Dry the pots.",
        "a. Keep them covered.",
        "Fire the kiln.",
        "كلام لا سلام",
    ]
    lines = [line for line in document.text.split("\n") if line]
    assert lines[5:8] == ["3. Dry the pots.", "   - a. Keep them covered.", "4. Fire the kiln."]
    assert "40[^1] euros" in document.text and lines[-1] == "[^1]: Before tax."
    if kind == "pdf":
        assert "|  | Wood | 12 |" in lines and "merged" in document.warnings[0]
    else:
        assert "| North | Wood | 12 |" in lines and not document.warnings
