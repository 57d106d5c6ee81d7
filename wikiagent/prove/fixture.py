"""What the cases work with: a vault, files to cite, and a list of checks."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikiagent.api import Wiki
from wikiagent.errors import WikiError


@dataclass(frozen=True)
class Check:
    name: str
    expected: object
    observed: object
    passed: bool


class Bench:
    """One case's access to the vault, and the checks that it has made."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.wiki = Wiki.open(root, actor="prover")
        self.checks: list[Check] = []
        self.story: list[str] = []

    def check(self, name: str, expected: object, observed: object) -> None:
        self.checks.append(Check(name, expected, observed, expected == observed))

    def holds(self, name: str, expected: list[str | None], key: str, **question: Any) -> None:
        """Checks the state and the value that `current` gives."""
        answer = self.wiki.current(key, **question)
        self.check(name, expected, [answer.state, answer.value])

    def refuses(self, name: str, code: str, attempt: Callable[[], object]) -> str:
        """Checks that the attempt fails for this cause, and returns the message."""
        try:
            attempt()
        except WikiError as error:
            self.check(name, code, error.code)
            return error.message
        self.check(name, code, "it was allowed")
        return ""

    def record(self, *rows: dict[str, Any]) -> list[str]:
        """Record several claims in one write, and return their ids."""
        return [line.id for line in self.wiki.claim_batch(rows).claims]

    def source(self, title: str, text: str) -> Path:
        """Write a file to cite, outside the vault."""
        file = self.root.parent / f"{title}.md"
        file.write_bytes(f"# {title}\n\n{text}\n".encode())
        return file

    def edit(self, path: str, old: str, new: str) -> None:
        """Replace text in a file directly, as a person would in an editor."""
        file = self.root / path
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))

    def merge(self, ours: Callable[[Wiki], object], theirs: Callable[[Wiki], object]) -> None:
        """Runs each on its own copy, then joins them as git does, keeping our side of a clash."""
        branch = self.root.with_name("branch")
        shutil.copytree(self.root, branch, ignore=shutil.ignore_patterns(".wiki", ".obsidian"))
        try:
            ours(self.wiki)
            theirs(Wiki.open(branch, actor="colleague"))
            for file in (*branch.glob("wiki/**/*"), *branch.glob("raw/**/*")):
                target = self.root / file.relative_to(branch)
                if file.is_file() and not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, target)
        finally:
            shutil.rmtree(branch)
