"""Keeps every link leading where it did while one file takes another's place."""

from collections.abc import Callable
from functools import cache

from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import actor_view
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown import rewrite_link
from wikiagent.markdown.citations import NOW
from wikiagent.markdown.links import Link
from wikiagent.markdown.resolve import Resolution, path_key, resolve
from wikiagent.markdown.sections import generated_span
from wikiagent.vault.names import stem


def repoint(
    change: Change, old: str, new: str, anchors: Callable[[str], str] = str, *, merging: bool
) -> int:
    """Rewrites links for a vault in which `old` is gone and `new` stands for it.

    The links in `old` itself are rewritten to hold from `new`; moving or deleting it is left to
    the caller. `anchors` says what became of each of its anchors. With `merging`, the words that
    a reader sees stay the same. Returns the number of links rewritten.
    """
    view = change.view.whole
    relinker = _Relinker(view, old, new, anchors, merging)
    # A file that comes or goes can only affect the links that use its name.
    namesakes = {*view.candidates(path_key(old)), *view.candidates(path_key(new))}
    sources = {edge.source for path in namesakes for edge in view.links_to(path)}
    sources |= {old} if view.links_from(old) else set()
    # The file behind a symbolic link is rewritten under its own name.
    texts = {p: relinker.text(p) for p in sorted(sources) if not (view.vault.root / p).is_symlink()}
    for path, (text, count) in texts.items():
        if count:
            change.write(path, text)
    return sum(count for _, count in texts.values())


def generated_part(view: View, path: str, text: str) -> range:
    """Return the offsets of the part of a file that each write generates anew."""
    names = {view.layout.current: "current", view.layout.review: "review"}
    name = "index" if view.layout.kind(path) == "index" else names.get(path, NOW)
    return range(*(name and generated_span(text, name)) or (0, 0))


class _Relinker:
    """Works out each file's links as they must be once `new` has taken the place of `old`."""

    def __init__(
        self, view: View, old: str, new: str, anchors: Callable[[str], str], merging: bool
    ) -> None:
        self._view, self._old, self._new = view, old, new
        self._anchors, self._merging = anchors, merging
        self._files_before = cache(view.candidates)

    def text(self, path: str) -> tuple[str, int]:
        """Return a file's text with its links rewritten, and how many were."""
        text = self._view.text(path) or ""
        home = self._path_after(path)
        skipped = generated_part(self._view, path, text)
        links = rewrite_link.links_in(path, text)
        splices, expected = [], []
        for link in links:
            target = link.target
            was = resolve(target, path, self._files_before)
            if was.path and link.start not in skipped:
                anchor = self._anchors(link.anchor) if was.path == self._old else link.anchor
                target = self._target(link, path, was)
                if (target, anchor) != (link.target, link.anchor):
                    label = self._label(link, path, target)
                    splices.append(rewrite_link.retargeted(path, text, link, target, anchor, label))
                if resolve(target, home, self._files_after).path != self._path_after(was.path):
                    raise self._link_error(path, link.line)
            expected.append(path_key(target))
        if not splices:
            return text, 0
        text = rewrite_link.spliced(text, filter(None, splices))
        # Read it back: a name may hold something that ends a link, a string or a table cell.
        if [path_key(link.target) for link in rewrite_link.links_in(path, text)] != expected:
            raise self._link_error(path, 1)
        return text, len(splices)

    def _target(self, link: Link, path: str, was: Resolution) -> str:
        """Return a target that reaches the same file: the link's own, if that still does."""
        assert was.path
        home, dest = self._path_after(path), self._path_after(was.path)
        if rewrite_link.is_canvas(path) and link.prop == "file":
            return (
                dest
                if dest != was.path or not self._reaches(link.target, home, was)
                else link.target
            )
        relative = rewrite_link.is_relative(link, path, was.path)
        respelt = dest != was.path and stem(dest) != stem(was.path) and link.target
        holds = self._reaches(link.target, home, was) and not respelt
        if holds and (not relative or rewrite_link.is_relative(link, home, dest)):
            return link.target
        options = rewrite_link.targets(link, home, dest, relative=relative)
        return next((t for t in options if self._reaches(t, home, was._replace(tied=False))), dest)

    def _reaches(self, target: str, home: str, was: Resolution) -> bool:
        """Tell whether `target` reaches the same file as before, and no more ambiguously."""
        now = resolve(target, home, self._files_after)
        return now.path == self._path_after(was.path or "") and now.tied <= was.tied

    def _label(self, link: Link, path: str, target: str) -> str:
        """Return the label that keeps a rewritten link's visible words, if it needs one."""
        if rewrite_link.is_canvas(path):
            return ""
        if self._merging:
            name = "" if link.prop else link.target
        else:
            name = stem(target) if "/" in target and "/" not in link.target else ""
        return (
            " > ".join([name, *link.anchor.split("#")] if link.anchor else [name]) if name else ""
        )

    def _files_after(self, key: str) -> list[str]:
        """Return the files that will have this name after the move."""
        paths = {path for path in self._files_before(key) if path != self._old}
        return sorted(paths | {self._new} if key == path_key(self._new) else paths)

    def _path_after(self, path: str) -> str:
        return self._new if path == self._old else path

    def _link_error(self, path: str, line: int) -> WikiError:
        where = "another page" if actor_view(self._view).hides(path) else f"{path}:{line}"
        return WikiError(
            "bad-name",
            f"A link in {where} cannot be made to reach {self._new}. Choose a plainer name.",
        )
