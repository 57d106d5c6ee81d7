"""Answers from tables, and about things whose names are nearly the same."""

import pytest

from wikiagent.markdown.links import links_to_words

HEADER = "| Model | Rel. Speed | Memory | Licence |"
ROWS = "".join(f"| gull{n} | {n}.5 | {n} GB | Open to all who ask |\n" for n in range(60))
TABLE = f"## Sizes\n\n{HEADER}\n|---|---|---|---|\n{ROWS}| heron | 9.25 | 71 GB | Closed |\n"


@pytest.fixture
def add(wiki, tmp_path):
    def ingest(title, text, *options):
        (tmp_path / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
        wiki.json("ingest", tmp_path / f"{title}.md", *options)

    return ingest


@pytest.mark.parametrize("options", [(), ("--date", "2024-03-04")])
def test_a_row_is_quoted_below_its_header(wiki, add, options):
    add("Models", TABLE, *options)
    done = wiki.json("query", "How much memory does heron need?", "--save")
    first = done["citations"][0]
    assert "71 GB" in first["text"] and first["heading"] == f"Sizes > {HEADER}"
    assert f"> {HEADER}\n> | " in done["answer"] and "› Sizes >" not in done["answer"]
    assert "Licence" in wiki.read(done["saved"])


def test_a_row_is_found_by_the_name_of_its_column(wiki, add):
    add("Models", f"{TABLE}\n## Use\n\nCall heron like so. We like heron, and heron is quick.")
    assert "71 GB" in wiki.json("query", "heron memory")["citations"][0]["text"]


@pytest.mark.parametrize("gap", ["| | | | |", "| - | - | - | - |"])
def test_a_row_without_words_does_not_make_a_header_of_the_one_above(wiki, add, gap):
    add("Models", TABLE.replace("| gull3 |", f"{gap}\n| gull3 |"))
    [first] = wiki.json("search", "heron")["results"]
    assert first["heading"] == f"Sizes > {HEADER}"


def test_a_row_that_backs_a_claim_has_its_header_too(wiki, add):
    add("Models", TABLE)
    wiki.json("claim", "heron/memory", "71 GB", "--source", "Models", "--quote", "9.25 | 71 GB")
    assert f"> {HEADER}\n> | heron |" in wiki("query", "How much memory does heron need?").out


def test_a_header_is_no_later_evidence(wiki, add):
    add("Old", "The licence of each model is MIT.", "--date", "2020-01-01")
    add("Models", TABLE, "--date", "2024-03-04")
    wiki.json("claim", "model/licence", "MIT", "--source", "Old", "--quote", "each model is MIT")
    assert "judged: “| Model" not in wiki("query", "What is the model licence?").out


def test_a_claim_on_half_of_a_name_does_not_answer(wiki, add):
    add("Aurora", "Aurora starts in 40 seconds.")
    add("Small", "Aurora-Lite starts in 3 seconds.")
    wiki.json("claim", "aurora/start", "40 s", "--source", "Aurora", "--quote", "in 40 seconds")
    done = wiki.json("query", "How fast does Aurora-Lite start?")
    assert done["basis"] == "statement" and "3 seconds" in done["citations"][0]["text"]
    assert wiki.json("query", "How fast does Aurora start?")["basis"] == "claim"


def test_a_version_in_a_name_is_matched_whole(wiki, add):
    add("March", "The heron-v2 model is 1.3 times as fast.", "--date", "2024-03-04")
    add("April", "The heron-v3 model came out.", "--date", "2024-04-04")
    assert [e["date"] for e in wiki.json("timeline", "heron-v3")["entries"]] == ["2024-04-04"]


def test_prose_before_code_is_saved_as_prose(wiki, add):
    add("Setup", "Install [heron](https://example.org/h) like so:\n\n```sh\npip install heron\n```")
    saved = wiki.read(wiki.json("query", "How do I install heron?", "--save")["saved"])
    assert "Install heron like so:" in saved and "pip install heron" in saved


def test_a_label_in_brackets_is_no_wikilink():
    assert links_to_words("[[Paper]](https://example.org/p) [[Ann]](ill)") == "[Paper] Ann(ill)"
