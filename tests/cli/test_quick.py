import random

import pytest

from wikiagent.cli import quick
from wikiagent.cli.commands import COMMANDS, load
from wikiagent.cli.parser import application, parse

WORDS = ["word", "two words", "-", "0", "7", "-5", "--", "-x", "", "html", "--vault=a", "- item"]


@pytest.mark.parametrize("name", COMMANDS)
def test_whatever_the_quick_reader_accepts_means_the_same_to_typer(name):
    rng = random.Random(name)
    parameters = application([name]).commands[name].params
    flags = [flag for p in parameters for flag in p.opts if flag[0] == "-"]
    needed = [w for p in parameters if p.required for w in ({*p.opts} & {*flags}, {"html"})]
    accepted = 0
    for _ in range(150):
        words = [word for each in needed for word in each]
        for _ in range(rng.randint(0, 5)):
            words.insert(rng.randint(0, len(words)), rng.choice(rng.choice([flags, WORDS])))
        if accepted < 25 and (values := quick.read(load(name), words)) is not None:
            accepted += 1
            assert parse([name, *words]) == (name, values), words
    assert accepted
