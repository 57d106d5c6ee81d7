"""Lint's errors in one page, from that page and the files that it names. Lint would read all."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from wikiagent.agents.hooks.files import Files
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import has_anchor
from wikiagent.markdown.scan import Scan, scan
from wikiagent.operations.lint.content import examine
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, access, disk, names

_HINTED = 3

Error = tuple[str, str, int, str]
"""The rule, what tells it from the rule's others, the line and the message."""


class Damage:
    def __init__(self, vault: Vault, state: str, path: str) -> None:
        self._vault, self._path = vault, path
        files = self._files = Files(str(vault.root), state)
        self._resolve = cache(lambda target: files.resolve(target, path))
        self._scan = cache(self._scanned)
        self._rights = access.rights(vault.settings, vault.actor)

    def new(self, before: bytes, after: bytes) -> list[str]:
        """The errors that the page has now and did not have, in the order of its lines."""
        errors = [] if self._ignored() else list(self._errors(after))
        known: dict[tuple[str, str], int] = {}
        for rule, subject, _, _ in self._errors(before) if errors and before else ():
            known[rule, subject] = known.get((rule, subject), 0) + 1
        new: list[str] = []
        for rule, subject, line, message in sorted(errors, key=lambda error: error[2]):
            if known.get((rule, subject)):
                known[rule, subject] -= 1
            elif rule not in self._vault.settings.lint_disable:
                hint = self._hint(subject) if rule == "broken-link" and len(new) < _HINTED else ""
                new.append(f"line {line}, {rule}: {message[:400]}{hint}")
        return new

    def _errors(self, data: bytes) -> Iterator[Error]:
        try:
            text = decode(data)
        except WikiError as error:
            yield "unreadable-page", "", 1, f"It cannot be read: {error.message.rstrip('.')}."
            return
        markers, secrets, *_ = examine(text)
        for line in markers:
            yield "merge-markers", "", line, "Keep the right text, and drop the conflict's markers."
        for kind, line in secrets:
            yield "secret", kind, line, f"This holds a credential ({kind}). Remove and revoke it."
        own = scan(text)
        if cause := own.frontmatter.error:
            yield "bad-frontmatter", "", own.frontmatter.error_line, f"Invalid YAML: {cause}."
        for target, anchor, _, line, *_ in own.links:
            if not (dest := self._resolve(target)):
                yield "broken-link", target, line, f"No file is named '{target}'."
                continue
            other = anchor and (own if dest == self._path else self._scan(dest))
            if other and not has_anchor(anchor, [h[:2] for h in other.headings], other.blocks):
                what = "block" if anchor.startswith("^") else "heading"
                message = f"{dest} has no {what} '{anchor}'. Add it, or correct the link."
                yield "broken-anchor", f"{target}#{anchor}", line, message

    def _scanned(self, path: str) -> Scan | None:
        if not path.lower().endswith(".md") or not self._open_to_actor(path):
            return None
        try:
            return scan(decode(disk.read(self._vault.root, path) or b""))
        except (OSError, WikiError):
            return None

    def _open_to_actor(self, path: str) -> bool:
        """What else is hidden from an actor who may not read everything takes long to work out."""
        if self._rights and not self._rights.everywhere:
            return False
        owner = access.owner(self._vault.layout, path)
        return not owner or owner == access.actor_folder(self._vault.actor)

    def _hint(self, target: str) -> str:
        from wikiagent.operations.lint.names import PageNames

        kind = self._vault.layout.kind
        rows = [(names.loose(names.stem(p)), p) for p in self._files.resembling(target)]
        meant, likely = PageNames(rows).near(target)
        pages = [
            path
            for path in meant[:3] or likely
            if path != self._path and kind(path) == "page" and self._open_to_actor(path)
        ]
        return (
            f" Did you mean {' or '.join(pages)}?" if pages else " Create it, or correct the link."
        )

    def _ignored(self) -> bool:
        globs = [glob.strip("/") for glob in self._vault.settings.lint_ignore]
        globs += [glob.removeprefix("**/") for glob in globs]
        return any(fnmatchcase(self._path, each) for g in globs for each in (g, f"{g}/*"))
