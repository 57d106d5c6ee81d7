"""`prove`: checks the promise about decisions in a throw-away vault, through `Wiki` alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wikiagent.api import Wiki
from wikiagent.errors import WikiError
from wikiagent.prove.cases import CASES
from wikiagent.prove.fixture import Bench, Check


@dataclass(frozen=True)
class Case:
    title: str
    passed: bool
    checks: list[Check]
    story: list[str]
    """What was observed, in words."""


@dataclass(frozen=True)
class Proof:
    """The result of all cases. It is the same in every run: no id, time, token or outside path."""

    passed: bool
    cases: list[Case]


def prove() -> Proof:
    """Run every case in a temporary vault."""
    cases = []
    with _isolated_folder() as folder:
        Wiki.init(folder / "vault", actor="prover")
        for case in CASES:
            bench = Bench(folder / "vault")
            try:
                case(bench)
            except (WikiError, LookupError) as error:
                code = getattr(error, "code", "an answer lacked a claim")
                bench.check("the case runs to its end", "no error", code)
            passed = all(check.passed for check in bench.checks)
            title = (case.__doc__ or case.__name__).removesuffix(".")
            cases.append(Case(title, passed, bench.checks, bench.story))
    return Proof(all(case.passed for case in cases), cases)


@contextmanager
def _isolated_folder() -> Iterator[Path]:
    """Make a temporary folder, and point the cache, state and settings folders into it."""
    names = {f"WIKI_{kind.upper()}_DIR": kind for kind in ("cache", "state", "config")}
    before = {name: os.environ.get(name) for name in names}
    with tempfile.TemporaryDirectory(prefix="wiki-prove-", ignore_cleanup_errors=True) as made:
        folder = Path(made).resolve()
        os.environ.update({name: str(folder / kind) for name, kind in names.items()})
        try:
            yield folder
        finally:
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value
