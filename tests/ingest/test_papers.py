import pytest

from wikiagent.formats import extract

BODY = """
arXiv:2401.01234v2 [cs.LG] 12 Mar 2024

Abstract
Forecasting the tides with sparse models is hard, and has been so for a long
time. We propose TideNet, which learns each harbour from a year of readings.
Related Work
TideNet is a model that needs no chart of the sea floor, and no survey by boat.
TideNet was built for small harbours, where gauges are often out of order.
The keepers of such gauges can run TideNet on any laptop that they have.
In the end TideNet lowers the error by 14% on the coasts that we tried.

R EFERENCES
A book about WaveLab is on the shelf. WaveLab is a toolbox. We like WaveLab.
"""


@pytest.mark.parametrize("name", ["2401.01234.md", "2401.01234.txt"])
@pytest.mark.parametrize(
    "front, title",
    [
        ("Forecasting the Tides\nAnna Lee", "Forecasting the Tides"),
        ("17\n\nSEA LETTERS, VOL. 4\n\nTideNet: Forecasting\nwith Sparse Models\nAnna Lee1",
         "TideNet: Forecasting with Sparse Models"),
        ("Under review at SEA\n\nF ORECASTING THE T IDES :\nWITH S PARSE M ODELS\nAnna Lee",
         "Forecasting the Tides: with Sparse Models"),
    ],
)  # fmt: skip
def test_text_taken_from_a_pdf_is_known_as_a_paper(name, front, title):
    paper = extract(f"{front}\n{BODY}".encode(), name)
    assert (paper.title, paper.published) == (title, "2024-03-12")
    assert paper.url == "https://arxiv.org/abs/2401.01234"


def test_a_note_with_headings_is_not_taken_for_one():
    assert extract(b"Draft\n\n# Mine\n\nAbstract\nArt is nice.\n", "a.md").title == "Mine"


def test_a_papers_pages_hold_its_point_and_its_figure(wiki, file):
    done = wiki.json("ingest", file("1.txt", f"Forecasting the Tides\nAnna Lee\n{BODY}"))
    assert done["created"] == ["wiki/entities/TideNet.md"]
    assert "summary: We propose TideNet" in wiki.read(done["sources"][0]["page"])
    page = wiki.read(done["created"][0])
    assert "by 14%" in page and "“TideNet is a model" in page


def test_two_columns_are_not_read_across(wiki, file):
    rows = "the left column goes on and on          while the right says another thing.\n" * 9
    [source] = wiki.json("ingest", file("1.txt", f"Tides\n\nAbstract\n{rows}"))["sources"]
    assert "two columns" in source["warnings"][0]
    assert "the right says" not in wiki.read(source["page"])


def test_labels_footers_and_quoted_headings_make_no_page(wiki, file):
    footer = "Downloaded from SeaXplore by the library.\n\n"
    text = "Our net has a TOPDecomp block.\n\nTOP\nDecomp + Q\n\n" + footer * 9
    text += "".join(f"Layer {n} feeds the TOPDecomp block below it.\n\n" for n in range(4))
    text += "> ## Excerpt\n> Muon is an optimizer for hidden layers.\n"
    done = wiki.json("ingest", file("a.md", text))
    assert set(done["created"]) <= {"wiki/entities/TOPDecomp.md"}
    assert "Excerpt" not in wiki.read(done["sources"][0]["page"])


def test_gather_credits_the_source_that_says_most(wiki, file):
    file("in/a.md", "# Aside\n\nThe spectral bias of such networks has been studied at length.\n")
    file("in/b.md", "# Theory\n\nWe derive spectral bias.\n\nWe also measure spectral bias.\n")
    wiki.json("ingest", "in", "--scope", "lab")
    assert "--scope lab" in wiki.json("gather", "spectral bias", code=2)["error"]["message"]
    path = wiki.json("gather", "spectral bias", "--scope", "lab")["path"]
    assert ": quotations, such as" in wiki.read(path)


def test_options_that_known_bytes_ignore_are_noted_once(wiki, file):
    file("in/a.md", "One thing is said here.\n"), file("in/b.md", "Another is said here.\n")
    wiki.json("ingest", "in", "--scope", "lab")
    assert "keeps its title" in wiki("ingest", "in/a.md", "--title", "New").out
    out = wiki("ingest", "in", "--scope", "home", "--tag", "x").out
    assert out.count("in scope lab") == out.count("keeps its tags") == 1


def test_a_meeting_note_keeps_its_date_and_is_named_for_its_client(wiki, file):
    for client in ("wisla", "sever"):
        text = f"# SAP\n\nData: 5 maja\nObecni: Anna\n\nZdecydowaliśmy, że {client} zostaje.\n"
        done = wiki.json("ingest", file(f"{client}/2026-10-05-a.md", text), "--scope", client)
    page = wiki.read("wiki/sources/SAP (sever).md")
    assert "published: 2026-10-05" in page and "maja Obecni" not in page
    assert done["sources"][0]["warnings"] == []
