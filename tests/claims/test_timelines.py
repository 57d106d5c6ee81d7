"""Real timelines from DyKnow, loaded in shuffled order."""

import json
import random
from datetime import date, timedelta

from wikiagent.catalog import reading
from wikiagent.claims import times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import Clock
from wikiagent.vault import Vault


def statements(node, key=()):
    if "answers" not in node:
        for name, child in node.items():
            yield from statements(child, (*key, name))
        return
    for answer in node["answers"]:
        value, *parts = answer.split(" |")
        dates = {part[0]: part[4:14].replace("-00", "") for part in parts}
        yield {
            "key": "/".join(key),
            "value": value,
            "from": dates.get("S"),
            "until": dates.get("E"),
        }


def first_day(text):
    return date.fromisoformat(f"{text}-01-01"[:10])


def span(row):
    start, end = first_day(row["from"]), first_day(row["until"]) if row["until"] else date.max
    if start == end and row["until"] >= row["from"]:
        longest = {4: 366, 7: 31, 10: 1}[len(row["until"])]
        end = first_day((start + timedelta(longest)).isoformat()[: len(row["until"])])
    return start, end


def test_as_of_agrees_with_the_data_at_every_boundary(wiki, shared):
    data = json.loads((shared / "claims/dyknow/grc_generated.json").read_text("utf-8"))
    dated = [row for row in statements(data) if row["from"]]
    random.Random(1).shuffle(dated)
    rows = [row for row in dated if span(row)[0] < span(row)[1]]
    assert (len(dated), len(rows)) == (1147, 1146)

    def load(rows, code):
        return wiki.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)), code=code)

    refused = load(dated, 2)["error"]["message"]
    assert refused.count("Line ") == 1 and "ends before it starts" in refused
    load(rows, 0)

    timelines = {}
    for row in rows:
        timelines.setdefault(row["key"], []).append((*span(row), row["value"]))
    overlapping, asked = set(), 0
    with reading(Vault(wiki.root)) as view:
        # One view serves all the questions, which spares thousands of checks for changed files.
        register = Ledger(view).record_index
        for key, spans in timelines.items():
            bounds = {day for start, end, _ in spans for day in (start, end)} - {date.max}
            for day in sorted(bounds | {day - timedelta(1) for day in bounds}):
                true = {value for start, end, value in spans if start <= day < end}
                state = ["unknown", "current", "conflict"][min(len(true), 2)]
                ledger = Ledger(view, Clock(times.now(), times.end_of(str(day))), register)
                # A report also finds each claim's quote, which takes longer than all the rest.
                slot = ledger.nearest_slot(key, "")
                assert (slot.state, {s.claim.value for s in slot.live}) == (state, true), (key, day)
                overlapping |= {key} if state == "conflict" else set()
                asked += 1
    assert asked > 2000
    assert {conflict["key"] for conflict in wiki.json("conflicts")["conflicts"]} == overlapping

    italy = "countries_byGDP/Italy/President of Italy"
    assert wiki.json("current", italy, "--as-of", "2006-05-14")["value"] == "Carlo Azeglio Ciampi"
    assert wiki.json("current", italy, "--as-of", "2006-05-15")["value"] == "Giorgio Napolitano"
    assert wiki.json("current", italy, "--as-of", "2015-01", code=1)["state"] == "unknown"
