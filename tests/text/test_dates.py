import pytest

from wikiagent.errors import WikiError
from wikiagent.text.datelines import heading_date, path_date
from wikiagent.text.dates import parse_period, past_period


@pytest.mark.parametrize(
    ("language", "text", "period"),
    [
        ("en", "April 2023", "2023-04"),
        ("en", "Mon Apr 3 15:09:56 2023", "2023-04-03"),
        ("de", "3. März 2023", "2023-03-03"),
        ("fr", "1er août 2023", "2023-08-01"),
        ("es", "3 de abril de 2023", "2023-04-03"),
        ("pt-BR", "3 de março de 2023", "2023-03-03"),
        ("pl", "3 października 2023 r.", "2023-10-03"),
        ("ru", "3 апреля 2023 года", "2023-04-03"),
        ("hu", "2023. április 3", "2023-04-03"),
        ("no", "3. desember 2023", "2023-12-03"),
        ("ar", "٣ أبريل ٢٠٢٣", "2023-04-03"),
        ("he", "3 באפריל 2023", "2023-04-03"),
        ("hi", "3 अप्रैल 2023", "2023-04-03"),
        ("zh", "2023年4月", "2023-04"),
        ("ko", "2023년 4월 3일", "2023-04-03"),
        ("en", "3 października 2023", None),
    ],
)
def test_a_date_is_read_in_the_vaults_language(language, text, period):
    assert parse_period(text, [language]) == period


def test_a_month_that_two_languages_read_differently_is_not_guessed():
    assert parse_period("3 listopada 2023", ["pl"]) == "2023-11-03"
    assert parse_period("3 listopada 2023", ["pl", "hr"]) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "is ambiguous: 2026-03-04 or 2026-04-03"),
        ("2023-02-30", "is not in the calendar"),
        ("2023-13", "is not in the calendar"),
        ("2023-04-00", "is not in the calendar"),
        ("0000", "cannot be read"),
        ("July 5", "has no year"),
        ("2999-01-01", "is in the future"),
        ("yesterday", "cannot be read"),
        ("", "cannot be read"),
    ],
)
def test_a_given_date_is_refused_with_the_cause(text, cause):
    with pytest.raises(WikiError, match=cause):
        past_period(text)


@pytest.mark.parametrize(
    "heading",
    [
        "2023-04-03",
        "[1.2.0] - 2023-04-03",
        "[1.2.0](https://example.com/2020-01-01) (April 3rd, 2023)",
        "Minutes for Monday, 3 April 2023",
        "2023-04-03: plans for the next release",
        "**Weekly sync 2023/04/03**",
        "[[2023-04-03]]",
        "Protokoll vom 03.04.2023",
        "2023.4.1 - April 3, 2023",
        "2023年4月3日の会議",
    ],
)
def test_a_heading_that_dates_its_text(heading):
    assert heading_date(heading, ("de",)).period == "2023-04-03"


@pytest.mark.parametrize(
    "heading",
    [
        "Plans for 2027",
        "Plans for April 2023",
        "Deadline: 2023-04-03",
        "Next meeting: 3 April 2023",
        "What changes on 3 April 2023",
        "Work until 2023-04-03",
        "The April 2023 outage",
        "Last updated 2023-04-03",
        "Pläne für April 2023",
        "Rust 2024",
        "Season 2011-12",
        "CVE-2023-1234",
        "Build 20231399",
        "2023.4.1",
        "RFC 2535, 2530",
    ],
)
def test_a_heading_that_only_speaks_of_a_date(heading):
    assert heading_date(heading, ("de",)) is None


@pytest.mark.parametrize(
    ("path", "period"),
    [
        ("notes/2023-04-03-plans-for-may.md", "2023-04-03"),
        ("2023-04-council-update.md", "2023-04"),
        ("standup_20230403.txt", "2023-04-03"),
        ("Minutes 3 April 2023.docx", "2023-04-03"),
        ("minutes-april-2023.md", "2023-04"),
        ("minutes/2023/kickoff.md", "2023"),
        ("minutes/2023/April/kickoff.md", "2023-04"),
        ("minutes/2023/04-03.md", "2023-04-03"),
        ("2023-04-03 Offsite/notes.md", "2023-04-03"),
        ("https://example.com/blog/2023/04/03/update-2023-04/?utm=2020-01-01", "2023-04-03"),
        ("https://example.com/issues/2021/comments", None),
        ("rust-2024-beta.md", None),
        ("roadmap-2023-04.md", None),
        ("report-03-04-2023.md", None),
        ("2023-02-30.md", None),
    ],
)
def test_the_date_in_a_path(path, period):
    assert path_date(path, ()) == period
