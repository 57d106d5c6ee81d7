import pytest
from sample_files import PICTURE, column, pdf

from wikiagent.errors import WikiError
from wikiagent.formats import extract

LEFT = [
    "Bees keep a long-term store of",
    "honey, and they guard it with sig-",
    "nificant care through the long-",
    "term cold of winter, when they",
]
RIGHT = [
    "cannot fly out to find any more",
    "of it in the frozen fields that",
    "lie around the hive, and so they",
    "stay at home.",
]
PROSE = (
    "Bees keep a long-term store of honey, and they guard it with significant care through the "
    "long-term cold of winter, when they cannot fly out to find any more of it in the frozen "
    "fields that lie around the hive, and so they stay at home.\n"
)


def test_columns_become_a_paragraph_with_its_hyphens_mended():
    assert extract(pdf(column(LEFT) + column(RIGHT, x=320)), "a.pdf").text == PROSE


def test_columns_drawn_row_by_row_are_read_down():
    rows = [line for pair in zip(column(LEFT), column(RIGHT, x=320), strict=True) for line in pair]
    assert extract(pdf(rows), "a.pdf").text == PROSE


@pytest.mark.parametrize("turn", ["0 1 -1 0 750 0", "0 -1 1 0 -99 700"])
def test_a_page_set_sideways_reads_the_same(turn):
    data = pdf(column(RIGHT, y=500), before=turn + " cm")
    assert extract(data, "a.pdf").text == " ".join(RIGHT) + "\n"


def test_a_paper_keeps_its_title_authors_year_doi_and_abstract():
    first = [
        (72, 740, 18, "Winter Stores of Bees"),
        (72, 715, 10, "Zoë Marsh1, Ivo van Dijk2 and Li Wei1"),
        (72, 700, 10, "Tarn University"),
        (72, 670, 13, "Abstract"),
        *column(LEFT + RIGHT, y=650),
        (72, 60, 8, "© 2021 The Authors. https://doi.org/10.1234/bees.2021.7."),
    ]
    second = [(72, 700, 13, "References"), (72, 680, 10, "[1] Ada Stone. Wasps. 1999.")]
    paper = extract(pdf(first, second, info="/Title (Microsoft Word - draft3.doc)"), "a.pdf")
    assert paper.title == "Winter Stores of Bees"
    assert paper.author == "Zoë Marsh, Ivo van Dijk, Li Wei"
    assert (paper.published, paper.doi) == ("2021", "10.1234/bees.2021.7")
    assert paper.summary == PROSE.strip()
    assert paper.text.split("\n")[paper.body.stop - 1] == "\f## References"


def test_a_sparse_table_keeps_each_cell_under_its_header():
    rows = [("Hive", "Frames", "Queen"), ("North", "", "2024"), ("South", "9", "")]
    page = [
        (72 + 100 * x, 700 - 20 * y, 10, cell)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell
    ]
    assert extract(pdf(page), "a.pdf").text == (
        "| Hive | Frames | Queen |\n| --- | --- | --- |\n| North |  | 2024 |\n| South | 9 |  |\n"
    )


@pytest.mark.parametrize(
    "rows, start",
    [
        ([("Hive", "Spring", "Autumn"), ("name", "kg", "kg"), ("North", "4", "9")],
         "| Hive | Spring | Autumn |\n| --- | --- | --- |\n| name | kg | kg |\n| North | 4 | 9 |"),
        ([("1", "4", "9"), ("2", "5", "8"), ("3", "6", "7")],
         "| · | · | · |\n| --- | --- | --- |\n| 1 | 4 | 9 |"),
    ],
)  # fmt: skip
def test_a_header_of_two_rows_or_of_none_costs_no_row(rows, start):
    cells = ((x, y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    page = [(72 + 100 * x, 700 - 20 * y, 10, cell) for x, y, cell in cells]
    assert extract(pdf(page), "a.pdf").text.startswith(start)


def test_running_heads_go_but_totals_at_the_foot_stay():
    pages = [
        [(72, 760, 10, f"Ledger, page {n}"), (72, 400, 10, "Sold."), (72, 60, 10, f"Total {n * 7}")]
        for n in (1, 2, 3)
    ]
    text = extract(pdf(*pages), "a.pdf").text
    assert text.count("Ledger") == 1
    assert all(f"Total {total}" in text for total in (7, 14, 21))


def test_pages_are_counted_even_when_one_is_only_a_picture():
    document = extract(pdf(column(["One."]), PICTURE, [], column(["Four."])), "a.pdf")
    assert [page.strip() for page in document.text.split("\n\f")] == ["One.", "", "", "Four."]
    assert document.warnings == ("1 of its 4 pages are only images: 2",)


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (pdf(PICTURE, PICTURE), "scan"),
        (pdf([]), "empty"),
        (pdf(column(LEFT))[:-200], "truncated"),
        (pdf(column(LEFT), trailer=LOCK), "encrypted"),
        (b"%PDF-1.4\nnonsense\n%%EOF", "corrupt"),
        (b"<!DOCTYPE html><title>Log in</title>", "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pdf_is_refused_for_its_true_reason(data, code):
    with pytest.raises(WikiError) as caught:
        extract(data, "a.pdf")
    assert caught.value.code == code
