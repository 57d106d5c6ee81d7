"""DOCX, EPUB, PPTX and XLSX."""

import datetime
import io
import random
import struct
import sys

import pytest
from sample_files import docx, paragraph, zipped

from wikiagent.errors import WikiError
from wikiagent.formats import extract


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def epub(**more):
    package = """<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>
        <dc:title>Bees</dc:title><dc:creator>Ann Lee</dc:creator><dc:date>2019-05-01</dc:date>
        </metadata><manifest><item id="a" href="a%20b.xhtml" media-type="application/xhtml+xml"/>
        <item id="z" href="../z.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="z"/><itemref idref="a"/></spine></package>"""
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": package,
        "book/a b.xhtml": "<?xml version='1.0'?><html><head><title/></head><p>Później.</p></html>",
        "z.xhtml": "<h1>First</h1>",
    }
    return zipped(files | more)


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def test_a_word_document_keeps_headings_equations_and_accepted_changes():
    fraction = (
        f"<m:f><m:num>{math('a')}</m:num><m:den><m:rad><m:e>{math('b')}</m:e></m:rad></m:den></m:f>"
    )
    changed = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    changed += "<w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
    body = paragraph("Yield", "Title") + f"<w:p><m:oMath>{math('y=')}{fraction}</m:oMath></w:p>"
    document = extract(docx(f"{body}<w:p>{changed}</w:p>"), "misnamed.bin")
    assert (document.format, document.title) == ("docx", "Yield")
    assert document.text == "# Yield\n\n$y=\\frac{a}{\\sqrt{b}}$\n\nnew\n"


def test_a_book_is_read_in_spine_order():
    book = extract(epub(), "a.epub")
    assert (book.title, book.author, book.published) == ("Bees", "Ann Lee", "2019-05-01")
    assert book.text == "# First\n\nPóźniej.\n"


def test_a_workbook_shows_values_as_the_sheet_does():
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (
        ["Hives"],
        [],
        ["Zip", "Day", "Share", "Kg"],
        [501, datetime.date(2024, 3, 4), 0.07, 0.1 + 0.2],
    ):
        book.active.append(row)
    book.active["A4"].number_format, book.active["C4"].number_format = "00000", "0%"
    book.create_sheet("Private").sheet_state = "hidden"
    document = extract(saved(book), "a.xlsx")
    assert document.text == (
        "## Sheet\n\nHives\n\n| Zip | Day | Share | Kg |\n| --- | --- | --- | --- |\n"
        "| 00501 | 2024-03-04 | 7% | 0.3 |\n"
    )
    assert (document.author, document.warnings) == ("", ("hidden sheets were not read: Private",))


def test_a_deck_has_a_page_for_each_slide_with_its_notes():
    deck = pytest.importorskip("pptx").Presentation()
    for title in ("Bees", "Costs"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    slide.placeholders[1].text = "Frames\nSugar"
    slide.notes_slide.notes_text_frame.text = "Say it slowly."
    document = extract(saved(deck), "a.pptx")
    assert document.title == "Bees"
    assert document.text == "## Bees\n\n\f## Costs\n\n- Frames\n- Sugar\n\nNotes: Say it slowly.\n"


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(WikiError, match=r"needs the 'office' extra.* install .*openpyxl"):
        extract(zipped({"xl/workbook.xml": ""}), "a.xlsx")


def claiming(size):
    data = bytearray(docx(paragraph("Hi")))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return bytes(data)


DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="z.xhtml"/></e>'}
LOCKED = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (docx(paragraph("Hi"))[:-30], "truncated"),
        (docx("<w:p>"), "corrupt"),
        (claiming(2**31), "too-large"),
        (claiming(2**26), "too-large"),
        (claiming(10), "corrupt"),
        (docx("", **{"word/media/scan.png": "x"}), "image"),
        (epub(**DRM), "encrypted"),
        (LOCKED, "encrypted"),
        (zipped({"notes.md": "Hi"}), "unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_archives_are_refused_for_their_true_reason(data, code):
    with pytest.raises(WikiError) as caught:
        extract(data, "a.docx")
    assert caught.value.code == code


def test_a_flipped_byte_gives_the_same_text_or_a_clear_error():
    whole = docx(paragraph("Hello"))
    chance = random.Random(1)
    outcomes = set()
    for _ in range(100):
        data = bytearray(whole)
        data[chance.randrange(len(data))] ^= 0xFF
        try:
            outcomes.add(extract(bytes(data), "a.docx").text)
        except WikiError:
            outcomes.add("refused")
    assert outcomes == {"Hello\n", "refused"}
