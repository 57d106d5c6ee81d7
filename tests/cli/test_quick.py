import random

import pytest

from wikiagent.cli import quick
from wikiagent.cli.commands import COMMANDS, load
from wikiagent.cli.parser import application, parse

WORDS = ["word", "two words", "-", "0", "7", "-5", "--", "-x", "", "html", "--vault=a", "- item"]


@pytest.mark.parametrize("name", COMMANDS)
def test_whatever_the_quick_reader_accepts_means_the_same_to_typer(name):
    rng = random.Random(name)
    flags = [o for p in application([name]).commands[name].params for o in p.opts if o[0] == "-"]
    accepted = 0
    for _ in range(150):
        words = [
            rng.choice(rng.choice([flags, WORDS, WORDS[:2]])) for _ in range(rng.randint(0, 6))
        ]
        if accepted < 15 and (values := quick.read(load(name), words)) is not None:
            accepted += 1
            assert parse([name, *words]) == (name, values), words
    assert accepted or name in ("merge-driver", "export", "hook")
