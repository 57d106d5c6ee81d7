"""`save`: adds Markdown to a page, making the page if need be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import lookup
from wikiagent.commit import land, writing
from wikiagent.commit.written import Written
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.passages import sentences
from wikiagent.markdown.secrets import find_secrets
from wikiagent.vault import Vault
from wikiagent.vault.names import legal_name, stem

MAX_TEXT_CHARS = 10_000_000
DEFAULT_TYPE = "topic"
_MADE_BY = {"source": "wiki ingest", "decision": "wiki claim --decision", "fact": "wiki claim"}
_PLAIN_PROPERTIES = ("title", "summary", "tags", "aliases", "sources", "scope", "private", "type")


class Note(NamedTuple):
    text: str
    to: str
    type: str | None = None
    section: str | None = None
    summary: str | None = None
    tags: Sequence[str] = ()
    scope: str | None = None
    private: bool = False


@dataclass(frozen=True, kw_only=True)
class Saved(Written):
    path: str
    outcome: Literal["added", "updated", "unchanged"]
    unresolved: list[str]
    """Links in the text that reach no page yet."""


def save(vault: Vault, note: Note, *, allow_secret: bool, dry_run: bool) -> Saved:
    note = _checked(note, allow_secret)
    with writing(vault, dry_run=dry_run) as change:
        known = lookup(change.view, note.to)
        if known and vault.layout.kind(known) == "page":
            path = known
            _extend(change, path, note)
        elif known and ((known.removesuffix(".md") == note.to.removesuffix(".md") and "/" in known)
                        or vault.layout.kind(known) in ("index", "log", "mirror")):  # fmt: skip
            raise WikiError("not-a-page", f"{known} is not a page that can be added to.")
        else:
            path = _create(change, note)
        edit = change.edits.get(path)
        links = change.view.links_from(path)
        unresolved = {e.target for e in links if e.dest is None and e.target in note.text}
        written = land(change, "save", stem(path))
    return Saved(
        **vars(written),
        path=path,
        outcome="unchanged" if not edit else "added" if edit.before is None else "updated",
        unresolved=sorted(unresolved),
    )


def _checked(note: Note, allow_secret: bool) -> Note:
    if len(note.text) > MAX_TEXT_CHARS:
        raise WikiError("too-large", f"The text is over {MAX_TEXT_CHARS:,} characters; ingest it.")
    if not note.text.strip():
        raise WikiError("empty", "There is no text to save.")
    if not note.to.strip():
        raise WikiError("usage", "Name the page with --to.")
    everything = "\n".join((note.text, note.to, note.summary or "", note.section or ""))
    if not allow_secret and (secrets := find_secrets(everything)):
        raise WikiError(
            "secret",
            f"The text holds a credential ({secrets[0].kind}, line {secrets[0].line}). "
            "Take it out, or pass --allow-secret.",
        )
    tags = [re.sub(r"\s+", "-", tag.strip().lstrip("#")) for tag in note.tags]
    for tag in tags:
        if not re.fullmatch(r"[\w/-]+", tag) or tag.isdigit():
            raise WikiError("usage", f"'{tag}' is not a tag. Use letters, digits, _, - and /.")
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", re.sub(r"\r\n?", "\n", note.text))
    # A marker would let later generated text replace this text.
    text = re.sub(r"(?m)^<!-- (?=/?wiki:)", r"\\<!-- ", text)
    return note._replace(text=text.strip("\n").rstrip(), to=note.to.strip(), tags=tags)


def _extend(change: Change, path: str, note: Note) -> None:
    view = change.view
    page, meta, text = view.page(path), view.meta(path), view.text(path) or ""
    assert page
    if note.scope and page.scope != note.scope.strip("/"):
        raise WikiError(
            "other-scope",
            f"{path} is not in the scope '{note.scope}'. Name another page, or drop --scope.",
        )
    old_tags = frontmatter.strings(meta.get(change.settings.property_in(meta, "tags")))
    properties: dict[str, Any] = {}
    if note.summary:
        properties["summary"] = one_line(note.summary, 300)
    if new_tags := [tag for tag in note.tags if tag not in old_tags]:
        properties["tags"] = [*old_tags, *new_tags]
    if note.private and not page.private:
        properties["private"] = True
    heading = inline(note.section) if note.section else None
    if f"\n{note.text}\n" not in f"\n{text}\n".replace("\r\n", "\n"):
        text = sections.append(text, heading, note.text)
    change.revise(path, text, properties)


def _create(change: Change, note: Note) -> str:
    body, given = _own_frontmatter(note.text)
    folder, title, type = _place(change, note.to, note.type or given.pop("type", None))
    properties = {
        **given,
        "tags": [*frontmatter.strings(given.get("tags")), *note.tags],
        "scope": (note.scope or "").strip("/") or given.get("scope"),
        "private": True if note.private or given.get("private") == "true" else None,
    }
    properties.pop("type", None)
    summary = properties.pop("summary", "")
    summary = note.summary or summary or _first_sentence(body)
    if note.section:
        body = f"## {inline(note.section)}\n\n{body}"
    if not body.startswith("# "):
        body = f"# {inline(title)}\n\n{body}"
    return change.create(
        type, title, summary, body, properties, path=change.new_path(folder, title, type=type)
    )


def _own_frontmatter(text: str) -> tuple[str, dict[str, Any]]:
    """A whole page may be saved; its common properties then become the new page's."""
    front = frontmatter.read(text + "\n")
    if not front.present or front.error or not front.data:
        return text, {}
    kept = {k: v for k, v in front.data.items() if k not in ("created", "updated")}
    flat = all(frontmatter.strings(v) == (v if isinstance(v, list) else [v]) for v in kept.values())
    if not flat or kept.keys() - set(_PLAIN_PROPERTIES):
        # Relations and hashes are recorded by their own commands, so these stay text.
        return f"```yaml\n{text[: front.body_start].strip()}\n```\n{text[front.body_start :]}", {}
    return text[front.body_start :].strip("\n"), kept


def _place(change: Change, to: str, type: str | None) -> tuple[str, str, str]:
    """The folder, title and type of a new page. `to` may start with a type's folder."""
    settings, layout = change.settings, change.layout
    to = to.removeprefix("[[").removesuffix("]]").removesuffix(".md")
    if re.search(r"^([/\\~]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)", to) or to.startswith(
        layout.raw + "/"
    ):
        raise WikiError("outside-vault", f"'{to}' is not in the pages folder. Give a page's name.")
    inner = to.removeprefix(layout.pages + "/")
    implied = settings.type_at(layout.under_pages(inner))
    type = type or implied or DEFAULT_TYPE
    folder = settings.folder(type)
    if type in _MADE_BY:
        raise WikiError("usage", f"A {type} page is made with `{_MADE_BY[type]}`.")
    if implied or inner != to:
        *parents, inner = inner.split("/")
        folder = layout.under_pages(*map(legal_name, parents))
    return folder, inner, type


def _first_sentence(body: str) -> str:
    lines = [line for line in body.split("\n") if not re.match(r"\s*(#+ |```|~~~|---|\||$)", line)]
    text = re.sub(r"(?m)^\s*(?:[-*+>]|\d+\.) +", "", "\n".join(lines[:5]))
    text = re.sub(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|\[([^\[\]]*)\]\([^()]*\)", r"\1\2", text)
    found = sentences(text[:2000].replace("**", ""))
    return one_line(found[0].text, 160) if found else ""
