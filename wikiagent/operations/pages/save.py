"""`save`: adds Markdown to a page, making the page if need be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import lookup, scope_of, similar, with_scope
from wikiagent.catalog.privacy import requested_privacy
from wikiagent.catalog.view import View
from wikiagent.claims.keys import checked
from wikiagent.claims.synthesis import OVERVIEWS, remember_grounds
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.citations import cited_lines, cut
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.escape import inline, one_line, printable
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.links import WIKILINK, links_to_words
from wikiagent.markdown.passages import sentences
from wikiagent.paths import as_on_disk
from wikiagent.text.scopes import are_related, identity
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.vault.names import legal_name, stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written

MAX_TEXT_CHARS = 10_000_000
DEFAULT_TYPE = "topic"
_MOST_SUGGESTIONS = 10
_MADE_BY = {"source": "wiki ingest", "decision": "wiki claim --decision", "fact": "wiki claim"}
_SIGNATURE = re.compile(r"(?m)^<!-- saved:([0-9a-f ]+) -->$")
_BLANK_LINES = re.compile(r"\n\s*\n")
_PLAIN_PROPERTIES = ("title", "summary", "tags", "aliases", "sources", "scope", "private", "type")


class Note(NamedTuple):
    """The text to save, the page that it goes to, and the options of `save`."""

    text: str
    to: str
    type: str | None = None
    section: str | None = None
    summary: str | None = None
    tags: Sequence[str] = ()
    scope: str | None = None
    private: bool = False
    replace: bool = False


@dataclass(frozen=True, kw_only=True)
class Saved(Written):
    path: str
    outcome: Literal["added", "updated", "unchanged"]
    unresolved: list[str]
    """Links in the text that reach no page yet."""
    similar: list[str]
    """Pages that those links may have meant."""
    scope: str
    foreign: list[str]
    """Pages that the text links, and that belong to a scope apart from this page's."""


def save(vault: Vault, note: Note, *, allow_secret: bool, dry_run: bool) -> Saved:
    """Add a note to the page that it names, or to a new page."""
    note = _check_note(note, allow_secret)
    with writing(vault, dry_run=dry_run) as change:
        known = _existing_target(change.view, note)
        if known and vault.layout.kind(known) == "page":
            path = known
            _extend(change, path, note)
        elif known and ((known.removesuffix(".md") == note.to.removesuffix(".md") and "/" in known)
                        or vault.layout.kind(known) in ("index", "log", "mirror")):  # fmt: skip
            raise WikiError("not-a-page", f"{known} is not a page that can be added to.")
        else:
            path = _create(change, note)
        is_overview = (page := change.view.page(path)) and page.type in OVERVIEWS
        if note.replace or (is_overview and path != known):
            remember_grounds(change, [path])
        edit = change.edits.get(path)
        view = change.view
        links = [e for e in view.links_from(path) if e.target in note.text]
        unresolved = sorted({e.target for e in links if e.dest is None})
        near = {p for name in unresolved[:_MOST_SUGGESTIONS] for p in similar(view, name, 1)}
        scope = scope_of(view, path)
        foreign = {
            e.dest for e in links if e.dest and not are_related(scope, scope_of(view, e.dest))
        }
        written = land(change, "save", stem(path))
    return Saved(
        **vars(written),
        path=path,
        outcome="unchanged" if not edit else "added" if edit.before is None else "updated",
        unresolved=unresolved,
        similar=sorted(near - {path}),
        scope=scope,
        foreign=sorted(foreign),
    )


def _existing_target(view: View, note: Note) -> str | None:
    """Return the file that `to` means, or None if the note needs a new page."""
    wanted = identity(note.scope or "")
    named = view.named(note.to) if wanted else []
    if named and all(scope_of(view, path) != wanted for path in named):
        return None
    known = lookup(view, note.to, wanted)
    if wanted and known and view.layout.kind(known) == "page" and scope_of(view, known) != wanted:
        raise WikiError(
            "other-scope",
            f"{with_scope(view, known)} is not in the scope '{note.scope}'. "
            "Give a name and not a path, for that scope's own page.",
        )
    return known


def _check_note(note: Note, allow_secret: bool) -> Note:
    """Refuse a note that cannot be saved. Return it with its text, tags and scope tidied."""
    if len(note.text) > MAX_TEXT_CHARS:
        raise WikiError("too-large", f"The text is over {MAX_TEXT_CHARS:,} characters; ingest it.")
    text = printable(note.text).strip("\n").rstrip()
    if not text:
        raise WikiError("empty", "There is no text to save.")
    if not note.to.strip():
        raise WikiError("usage", "Name the page with --to.")
    if note.replace and not note.section:
        raise WikiError("usage", "Name the section to renew with --section.")
    if not allow_secret:
        refuse_secrets(text, note.to, note.summary or "", note.section or "")
    tags = [re.sub(r"\s+", "-", tag.strip().lstrip("#")) for tag in note.tags]
    for tag in tags:
        if not re.fullmatch(r"[\w/-]+", tag) or tag.isdigit():
            raise WikiError("usage", f"'{tag}' is not a tag. Use letters, digits, _, - and /.")
    # A marker would let later generated text replace this text.
    text = re.sub(r"(?m)^<!-- (?=/?wiki:)", r"\\<!-- ", text)
    own_scope = "".join(frontmatter.strings(frontmatter.read(text + "\n").data.get("scope"))[:1])
    scope = checked(note.scope or own_scope, "scope")
    return note._replace(text=text, to=note.to.strip(), tags=tags, scope=scope)


def _extend(change: Change, path: str, note: Note) -> None:
    """Add the note to an existing page, unless the page already has those words."""
    view = change.view
    page, meta, text = view.page(path), view.meta(path), view.text(path) or ""
    assert page
    old_tags = frontmatter.strings(meta.get(change.settings.property_in(meta, "tags")))
    properties: dict[str, Any] = {}
    if note.summary:
        properties["summary"] = one_line(note.summary, 300)
    if new_tags := [tag for tag in note.tags if tag not in old_tags]:
        properties["tags"] = [*old_tags, *new_tags]
    if note.private and page.privacy != "private":
        properties["private"] = True
    heading = inline(note.section) if note.section else None
    body, given = _split_frontmatter(note.text)
    # Properties that the page has already, as when one file is saved twice, add nothing.
    known = all(
        frontmatter.strings(meta.get(k)) == frontmatter.strings(v) for k, v in given.items()
    )
    addition = body if known else _fence_frontmatter(note.text)
    if note.replace:
        text = _renewed(text, heading or "", addition)
    elif f"\n{addition}\n" not in f"\n{text}\n".replace("\r\n", "\n"):
        text = sections.append(text, heading, addition)
    change.revise(path, text, properties)


def _renewed(text: str, heading: str, addition: str) -> str:
    """Return the page with `addition` in place of what `wiki` wrote in a section.

    That is its cited lines, and the paragraphs of an earlier renewal. What a person added or
    reworded stays, below the new text.
    """
    if not (section := sections.named(text, heading)):
        return sections.append(text, heading, _signed(addition))
    own = sections.own_text(text, section)
    rest = cut(own, [line for line in cited_lines(own) if not line.edited]).replace("\r\n", "\n")
    if marked := _SIGNATURE.search(rest):
        ours = marked[1].split()
        blocks = _BLANK_LINES.split(rest[: marked.start()] + rest[marked.end() :])
        rest = "\n\n".join(block for block in blocks if _block_hash(block) not in ours)
    end = section.body_start + len(own)
    new = "\n\n".join(filter(None, [_signed(addition), rest.strip("\n")]))
    above = "\n" if text.endswith("\n", 0, section.body_start) else "\n\n"
    new = above + new + ("\n\n" if end < len(text) else "\n")
    return text[: section.body_start] + new.replace("\n", frontmatter.newline_of(text)) + text[end:]


def _signed(addition: str) -> str:
    """Follow a text with the hashes of its paragraphs, by which the next renewal knows them."""
    if sections.sections(addition):
        raise WikiError("usage", "A renewed section can have no headings. Save each on its own.")
    hashes = " ".join(map(_block_hash, _BLANK_LINES.split(addition)))
    return f"{addition}\n\n<!-- saved:{hashes} -->"


def _block_hash(block: str) -> str:
    # Links are left out, since a rename rewrites them.
    return sha256("".join(WIKILINK.sub("", block).split()).encode()).hexdigest()[:8]


def _create(change: Change, note: Note) -> str:
    """Draft a new page from the note, and return its path."""
    body, given = _split_frontmatter(note.text)
    folder, title, type = _place(change, note.to, note.type or given.pop("type", None))
    properties = {
        **given,
        "tags": [*frontmatter.strings(given.get("tags")), *note.tags],
        "scope": note.scope or None,
        "private": True if note.private or requested_privacy(note.text) else None,
    }
    properties.pop("type", None)
    summary = properties.pop("summary", "")
    summary = note.summary or summary or _first_sentence(body)
    if note.replace:
        body = _signed(body)
    if note.section:
        body = f"## {inline(note.section)}\n\n{body}"
    if not body.startswith("# "):
        body = f"# {inline(title)}\n\n{body}"
    path = change.new_path(folder, title, (note.scope or "").replace("/", " "), type)
    return change.create(type, title, summary, body, properties, path=path)


def _split_frontmatter(text: str) -> tuple[str, dict[str, Any]]:
    """Return the note's body and the properties that a page may take from its frontmatter."""
    front = frontmatter.read(text + "\n")
    if not front.present or front.error or not front.data:
        return text, {}
    kept = {k: v for k, v in front.data.items() if k not in ("created", "updated")}
    flat = all(frontmatter.strings(v) == (v if isinstance(v, list) else [v]) for v in kept.values())
    if not flat or kept.keys() - set(_PLAIN_PROPERTIES):
        # Relations and hashes are recorded by their own commands, so these stay text.
        return _fence_frontmatter(text), {}
    return text[front.body_start :].strip("\n"), kept


def _fence_frontmatter(text: str) -> str:
    """Put frontmatter in a code fence. Inside a page it would read as a rule and a heading."""
    front = frontmatter.read(text + "\n")
    if front.error or not front.data:
        return text
    return f"```yaml\n{text[: front.body_start].strip()}\n```\n{text[front.body_start :]}".rstrip()


def _place(change: Change, to: str, type: str | None) -> tuple[str, str, str]:
    """Return the folder, title and type of a new page. `to` may start with a type's folder."""
    settings, layout = change.settings, change.layout
    to = to.removeprefix("[[").removesuffix("]]").removesuffix(".md")
    leaves = re.search(r"^([/\\~]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)", to)
    if leaves or (to := _as_vault_path(change, to)).startswith(layout.raw + "/"):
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


def _as_vault_path(change: Change, to: str) -> str:
    """Return `to` as a path in the vault if it starts with one of its folders, or else as typed."""
    layout = change.layout
    folder, _, name = to.replace("\\", "/").rpartition("/")
    if not folder or "\0" in folder:
        return to
    top, inner = (as_on_disk(change.vault.root, f) for f in (folder, layout.under_pages(folder)))
    if f"{top}/".startswith((layout.pages + "/", layout.raw + "/")):
        return f"{top}/{name}"
    return f"{inner}/{name}" if change.settings.type_at(f"{inner}/") else to


def _first_sentence(body: str) -> str:
    prose = re.sub(r"(?m)^[ \t]*(#+ |---|\|).*", "", without_fenced_code(without_comments(body)))
    lines = prose.strip().split("\n", 5)
    text = re.sub(r"(?m)^\s*(?:[-*+>]|\d+\.) +", "", "\n".join(lines[:5]))
    found = sentences(links_to_words(text)[:2000].replace("**", ""))
    return one_line(found[0].text, 160) if found else ""
