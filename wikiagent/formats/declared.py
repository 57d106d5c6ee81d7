"""Reads the status and the "supersedes" lines in the headers of PEPs and their like."""

import re
from collections.abc import Mapping

from wikiagent.formats.document import Declared, Reference
from wikiagent.formats.metadata import iso_date
from wikiagent.formats.status import standing_of

_SERIES = ("PEP", "RFC", "EIP", "BIP", "JEP", "KEP", "NEP")


def declared_by_headers(fields: Mapping[str, str]) -> Declared | None:
    """Return what headers such as `PEP: 440` and `Status: Final` declare, if anything."""
    values = {key.lower(): value for key, value in fields.items()}
    for series in _SERIES:
        if re.fullmatch(r"\d{1,6}", number := values.get(series.lower(), "")):
            return Declared(
                series,
                int(number),
                values.get("status", ""),
                standing_of(values.get("status", "")),
                iso_date(values.get("created", "") or values.get("date", "")),
                series_references(
                    series, values.get("replaces", "") or values.get("obsoletes", "")
                ),
                series_references(series, values.get("superseded-by", "")),
            )
    return None


def series_references(series: str, text: str) -> tuple[Reference, ...]:
    """Return a reference to the series for each number in `text`."""
    return tuple(Reference(series, int(number)) for number in re.findall(r"\b\d{1,6}\b", text))
