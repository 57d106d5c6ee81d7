import os
import re

import pytest

from wikiagent import prove
from wikiagent.prove import cases


def test_the_proof_passes_is_stable_and_leaves_nothing_behind(folder, home):
    environment = dict(os.environ)
    first = folder("prove", "--json")
    assert (first.code, first.json["passed"]) == (0, True)
    assert first.out == folder.process("prove", "--json").out
    assert not re.search(r"wiki-prove|\d{4}-\d\d-\d\d|[0-9a-f]{16}|claims/", first.out)
    assert folder.files() == {}
    assert [path.name for path in home.iterdir()] == [".gitconfig"]
    assert dict(os.environ).items() >= environment.items()


@pytest.mark.parametrize(
    ("target", "broken", "failure"),
    [
        ("claims.state.cut_short", lambda *_: None, "what holds now"),
        ("claims.guards.check_token", lambda *_: None, "the same token is then stale"),
        ("claims.state.clash", lambda *_: False, "there is no value"),
    ],
    ids=["supersession", "the guard", "conflict detection"],
)
def test_the_proof_fails_when_a_rule_is_broken(folder, monkeypatch, target, broken, failure):
    # The two leading cases are enough, and quicker.
    monkeypatch.setattr(prove, "CASES", cases.CASES[:2])
    monkeypatch.setattr(f"wikiagent.{target}", broken)
    result = folder("prove")
    assert result.code == 1
    assert f"{failure}: expected" in result.out
