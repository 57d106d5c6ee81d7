"""Runs lint's `page_checks` on one page, reading only it and the notes that its anchors name."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from wikiagent.agents.hooks.file_names import FileNames
from wikiagent.errors import WikiError
from wikiagent.markdown.scan import Scan, scan
from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.content import Content, examine
from wikiagent.operations.lint.page_checks import ResolvedLink
from wikiagent.operations.lint.problem import Problem
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, access, disk, names

_ERRORS_WITH_SUGGESTIONS = 3
_MESSAGE_CHARS = 800


class PageLint:
    """Lint of one page, as one actor may see it."""

    def __init__(self, vault: Vault, state: str, path: str) -> None:
        self._vault, self._path = vault, path
        files = self._files = FileNames(str(vault.root), state)
        self._resolve = cache(lambda target: files.resolve(target, path))
        self._scan_other = cache(self._scan_file)
        self._rights = access.rights(vault.settings, vault.actor)

    def new_errors(self, before: bytes, after: bytes) -> list[str]:
        """Describe the errors that the page has now and did not have, in the order of its lines."""
        settings = self._vault.settings
        if page_checks.ignore_test(settings.lint_ignore)(self._path):
            return []
        errors = sorted(self._errors(after), key=lambda error: error[1].line)
        earlier = self._errors(before) if errors and before else ()
        known = Counter((rule, problem.identity) for rule, problem in earlier)
        new: list[str] = []
        for rule, problem in errors:
            if known[rule, problem.identity]:
                known[rule, problem.identity] -= 1
            elif rule not in settings.lint_disable:
                if rule == "broken-link" and len(new) < _ERRORS_WITH_SUGGESTIONS:
                    link = ResolvedLink(self._path, None, problem.line, problem.subject, "")
                    problem = page_checks.broken_link(link, self._similar_pages(link.target))
                new.append(f"line {problem.line}, {rule}: {problem.message[:_MESSAGE_CHARS]}")
        return new

    def _errors(self, data: bytes) -> Iterator[tuple[str, Problem]]:
        """Yield each error that the page would have with these bytes, after its rule's id."""
        path = self._path
        try:
            text = decode(data)
        except WikiError as error:
            yield "unreadable-page", page_checks.unreadable_page(path, error.message)
            return
        content, own = Content(*examine(text)), scan(text, definitions=True)
        for problem in page_checks.merge_markers(path, "page", content):
            yield "merge-markers", problem
        for problem in page_checks.secrets(path, content):
            yield "secret", problem
        if cause := own.frontmatter.error:
            line = own.frontmatter.error_line
            yield "bad-frontmatter", page_checks.bad_frontmatter(path, line, cause)
        links = [
            ResolvedLink(path, self._resolve(link.target), link.line, link.target, link.anchor)
            for link in own.links
        ]
        for link in links:
            if not (link.dest or page_checks.in_dot_folder(self._vault.root, link)):
                yield "broken-link", page_checks.broken_link(link)
        for problem in page_checks.broken_anchors(
            links, lambda dest: own if dest == path else self._scan_other(dest)
        ):
            yield "broken-anchor", problem

    def _scan_file(self, path: str) -> Scan | None:
        if not self._surely_readable(path):
            return None
        try:
            return scan(decode(disk.read(self._vault.root, path) or b""))
        except (OSError, WikiError):
            return None

    def _surely_readable(self, path: str) -> bool:
        """Return whether the actor may read a file, as far as is known without the catalog.

        For an actor who may not read everything, the answer is no for every file.
        """
        if self._rights and not self._rights.everywhere:
            return False
        owner = access.owner(self._vault.layout, path)
        return not owner or owner == access.actor_folder(self._vault.actor)

    def _similar_pages(self, target: str) -> list[str]:
        """Return the pages that a broken link may mean, going by file names alone."""
        from wikiagent.operations.lint.names import PageNames

        kind = self._vault.layout.kind
        rows = [(names.loose(names.stem(p)), p) for p in self._files.resembling(target)]
        meant, likely = PageNames(rows).near(target)
        return [p for p in meant[:3] or likely if kind(p) == "page" and self._surely_readable(p)]
