"""What the readers write is searched and quoted rightly, and scans are recognised."""

import io
import os

import pytest

from wikiagent.formats import ocr

NOTE = """<html><body><h1>Water trial</h1>
<p>The Brine Tank held 10<sup>6</sup> cells in each litre of its water.</p>
<p>The launch is on <span style="text-decoration:line-through">3 May</span> 17 June this year.</p>
<p>Members pay forty euros a month for the studio.</p><img src="a.png"></body></html>"""
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")


@pytest.fixture
def note(tmp_path):
    (tmp_path / "trial.html").write_text(NOTE)
    return tmp_path / "trial.html"


def claim(wiki, key, value, quote):
    return wiki("claim", key, value, "--source", "Water trial", "--quote", quote)


def test_what_is_left_out_is_said_in_the_output_and_on_the_page(wiki, note):
    assert "trial.html: left out of its text: 1 picture" in " ".join(
        wiki("ingest", note).out.split()
    )
    assert "> - Left out of its text: 1 picture\n" in wiki.read("wiki/sources/Water trial.md")


def test_struck_words_are_never_quoted_as_live(wiki, note):
    wiki.json("ingest", note)
    assert "3 May" not in wiki.read("wiki/sources/Water trial.md")
    for quote in ("3 May", "~~3 May~~", "The launch is on ~~3 May", "The launch is on 3 May"):
        assert claim(wiki, "launch", "3 May", quote).code == 2
    assert "struck out" in claim(wiki, "launch", "3 May", "3 May").err
    assert "struck out" in claim(wiki, "launch", "3 May", "launch is on ~~3 May~~ 17 June").err
    assert claim(wiki, "launch", "17 June", "The launch is on 17 June").code == 0
    assert claim(wiki, "start", "17 June", "is on ~~3 May~~ 17 June").code == 0


def test_a_snippet_of_struck_words_has_their_marks(wiki):
    filler = "The pots dry on the long shelf by the door. " * 7
    wiki.write("wiki/Plan.md", f"~~{filler}The launch is on Monday. {filler[:-1]}~~ It is off.\n")
    shown = wiki.json("search", "launch Monday")["results"][0]["snippet"]["text"]
    assert shown.startswith("~~The pots") and shown.count("~~") == 2


def test_an_exponent_is_searched_apart_from_its_number(wiki):
    wiki.write("wiki/A.md", "It held 10⁶ cells of CO₂ in 4 m², says Okafor¹.\n")
    found = [bool(wiki.json("search", w)["results"]) for w in ("10⁶", "co2", "m2", "Okafor")]
    assert found == [True] * 4
    assert not wiki("search", "--json", "106").json["results"]


def test_a_note_s_boilerplate_is_neither_its_title_nor_its_summary(wiki, tmp_path):
    (tmp_path / "Celadon.md").write_text("shelf:: [[Top]]\n\n- Mix the glaze well.\n  id:: 61a\n")
    (tmp_path / "Flow.excalidraw.md").write_text(
        "---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW in the menu. ⚠==\n\n"
        "# Excalidraw Data\n\n## Text Elements\nKiln feeds the dryer ^a1b2c3d4\n",
        encoding="utf-8",
    )
    wiki.json("ingest", tmp_path / "Celadon.md", tmp_path / "Flow.excalidraw.md")
    assert "summary: Mix the glaze well.\n" in wiki.read("wiki/sources/Celadon.md")
    assert "summary: Kiln feeds the dryer\n" in wiki.read("wiki/sources/Flow.md")


def test_a_long_text_is_sampled_with_a_note_and_gathered_whole(wiki, tmp_path, monkeypatch):
    monkeypatch.setattr("wikiagent.sources.statements._SAMPLE", 1000)
    lines = [f"The shelf number {n} holds some pots." for n in range(300)]
    lines[250] = "The glaze called tenmoku is dark."
    (tmp_path / "a.txt").write_text("\n\n".join(lines))
    (source,) = wiki.json("ingest", tmp_path / "a.txt")["sources"]
    assert "one sentence in 12" in source["warnings"][0]
    assert "called tenmoku is dark" in wiki.read(wiki.json("gather", "tenmoku")["path"])


@needs_ocr
def test_a_sideways_picture_of_text_is_recognised_and_its_page_says_so(wiki):
    from PIL import Image, ImageDraw

    picture, data = Image.new("RGB", (740, 740), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((30, 50), "The kiln is fired on Fridays.", "black", font_size=36)
    picture.rotate(90).save(data, "PNG")
    (source,) = wiki.json("ingest", "-", stdin=data.getvalue())["sources"]
    assert wiki.read(source["text"]) == "The kiln is fired on Fridays.\n"
    assert "Its text was recognised from a picture" in wiki.read(source["page"])


@needs_ocr
@pytest.mark.skipif("WIKI_TEST_SCAN" not in os.environ, reason="slow; run `make test-scan`")
def test_questions_about_a_scan_are_answered_with_its_page(wiki, shared):
    wiki.json("ingest", shared / "documents" / "MEDRPT-2024-PAT-3847_medical_report_scan.pdf")
    for question, words, page in (
        ("When was the appendectomy?", "Appendectomy (2005)", 1),
        ("What is the total cholesterol?", "215 mg/dL", 2),
        ("What dose of sumatriptan?", "Sumatriptan 50mg", 3),
    ):
        best = wiki.json("query", question)["citations"][0]
        assert words in best["text"] and best["pdf_page"] == page


def test_without_the_extra_a_scan_names_what_to_install(wiki, tmp_path, monkeypatch):
    from sample_files import PICTURE, pdf

    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    (tmp_path / "a.pdf").write_bytes(pdf(PICTURE))
    (source,) = wiki.json("ingest", tmp_path / "a.pdf", code=1)["sources"]
    assert source["code"] == "scan" and "'ocr' extra" in source["error"]
