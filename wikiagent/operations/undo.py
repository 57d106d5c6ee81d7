"""`undo`: puts back the bytes that one operation replaced."""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from wikiagent.catalog.change import Change
from wikiagent.catalog.view import Edge, View
from wikiagent.claims import missing
from wikiagent.claims.record_index import RecordIndex
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.citations import NOW
from wikiagent.markdown.sections import blanked, with_generated
from wikiagent.paths import as_on_disk, folded
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, disk, log
from wikiagent.write import index, land, undo_store, writing
from wikiagent.write.result import Written
from wikiagent.write.undo_store import Replaced


@dataclass(frozen=True, kw_only=True)
class Undone(Written):
    undone: str
    """The operation that was reversed."""
    verb: str
    title: str


def undo(vault: Vault, op: str | None, *, dry_run: bool) -> Undone:
    """Reverse `op`, or the actor's latest operation. Refuse if a later edit would be lost."""
    with writing(vault, dry_run=dry_run) as change:
        entries = [e for e in log.entries(change.view.whole.text(vault.layout.log) or "") if e.op]
        in_effect = _ops_in_effect(entries)
        entry = _entry_of(op, entries, in_effect) if op else _latest_by(vault.actor, in_effect)
        assert entry.op
        replaced = undo_store.recall(vault, entry.op)
        if replaced is None:
            raise WikiError("no-history", _no_history_message(entry))
        replaced = _as_listed_now(vault, replaced)
        if change.view.hides_any(replaced):
            raise Refused(
                "denied", f"{vault.actor} may not undo {entry.op}. See [access] in wiki.toml."
            )
        _check_dependants(change.view, entry.op, replaced)
        _check_moves(change.view, entry.op, replaced, in_effect[in_effect.index(entry) + 1 :])
        exact = _restore(change, entry.op, replaced)
        _turn_missing_records(change, entry, replaced)
        later = any(e.verb != "undo" for e in in_effect[in_effect.index(entry) + 1 :])
        written = land(
            change,
            "undo",
            f"{entry.verb} {entry.title}",
            facts={"undoes": entry.op},
            generate=later or not exact,
            always=True,
        )
    return Undone(**vars(written), undone=entry.op, verb=entry.verb, title=entry.title)


def _turn_missing_records(change: Change, entry: log.LogEntry, replaced: Collection[str]) -> None:
    """Let go of the operation's records that are lost already, and miss those that it let go."""
    view = change.view.whole
    turns = missing.pending(view)
    if entry.verb == "remove":
        turns.update(dict.fromkeys(entry.facts.get("dropped", ()), False))
    for gone in RecordIndex(view).missing:
        if gone.path in replaced and gone.id not in turns and not view.exists(gone.path):
            turns[gone.id] = True


def _ops_in_effect(entries: list[log.LogEntry]) -> list[log.LogEntry]:
    """Return the operations not undone. Undoing an undo brings its operation back."""
    undone, in_effect = set[object](), []
    for entry in reversed(entries):
        if entry.op not in undone:
            in_effect.append(entry)
            undone.add(str(entry.facts.get("undoes")))
    return in_effect[::-1]


def _latest_by(actor: str, in_effect: list[log.LogEntry]) -> log.LogEntry:
    for entry in reversed(in_effect):
        if entry.actor == actor and entry.verb not in ("undo", "init", "sync"):
            return entry
    raise WikiError(
        "nothing-to-undo",
        f"{actor} has no operation left to undo. To undo another's, give its id from `wiki log`.",
    )


def _entry_of(op: str, entries: list[log.LogEntry], in_effect: list[log.LogEntry]) -> log.LogEntry:
    op = op.strip().lower()
    if found := next((entry for entry in in_effect if entry.op == op), None):
        return found
    if any(entry.op == op for entry in entries):
        raise WikiError("nothing-to-undo", f"{op} has been undone already. See `wiki log`.")
    raise WikiError("not-found", f"The log has no operation '{op}'. `wiki log` lists their ids.")


def _no_history_message(entry: log.LogEntry) -> str:
    start = f"{entry.op} ({entry.verb}) cannot be undone:"
    if entry.verb == "init":
        return f"{start} it only added files. Delete those that you do not want."
    if entry.verb == "purge":
        return f"{start} a purge keeps no copy. Restore from git or a backup."
    return (
        f"{start} this machine has no record of what it replaced. Records stay on the machine "
        f"that wrote them, for {undo_store.OPERATIONS_KEPT} operations or until a purge. "
        "Restore from git or a backup."
    )


def _as_listed_now(vault: Vault, replaced: Mapping[str, Replaced]) -> dict[str, Replaced]:
    """Follow the files and folders whose names have changed since in case or in accents' form."""
    spellings = Counter(map(folded, replaced))
    listed = {}
    for path, record in replaced.items():
        # A rename by case has both names, and only their folder is to be followed.
        head, tail = posixpath.split(path) if spellings[folded(path)] > 1 else (path, "")
        head = as_on_disk(vault.root, head, any_case=True)
        listed[posixpath.join(head, tail) if tail else head] = record
    return listed


def _check_moves(
    view: View, op: str, replaced: Mapping[str, Replaced], later: list[log.LogEntry]
) -> None:
    """Refuse if a page that the operation made lives on under another name, and would stay."""
    whole = view.whole
    made = (path for path, record in replaced.items() if record.before is None and record.own)
    gone = [path for path in made if view.layout.kind(path) == "page" and not whole.exists(path)]
    if not gone:
        return
    contents = {page.sha for page in whole.pages() if page.path not in replaced}
    moves = (entry.op for entry in later if entry.op and entry.verb in ("mv", "merge"))
    moved = {path for move in moves for path in undo_store.recall(view.vault, move) or ()}
    for path in gone:
        if path in moved or replaced[path].after in contents:
            raise Refused(
                "changed",
                f"{path} has been moved since {op}, so undoing would not take it away. Move it "
                "back first, or use `wiki remove`.",
            )


def _check_dependants(view: View, op: str, replaced: Mapping[str, Replaced]) -> None:
    """Refuses to take away a file that a later page links, or that a later claim quotes."""
    whole = view.whole
    for path, (before, _, own, awaited_by) in replaced.items():
        if before is not None or not own:
            continue
        users = [edge.source for edge in whole.links_to(path) if not _is_mirrored(whole, edge)]
        if path.startswith(f"{view.layout.raw}/.text/"):
            users += whole.having("source_sha256", path.rpartition("/")[2].removesuffix(".txt"))
        for user in users:
            written_by_hand = view.layout.kind(user) in ("page", "canvas")
            if written_by_hand and user not in replaced and user not in awaited_by:
                name = "A restricted page" if view.hides(user) else user
                raise Refused(
                    "changed",
                    f"{name} was written after {op} and relies on {path}, which the undo would "
                    "take away. Undo that later change first, or use `wiki remove`.",
                )


def _is_mirrored(view: View, edge: Edge) -> bool:
    """Tell whether a link is in its page's block of what holds, which will be written anew."""
    lines = blanked(next(view.texts([edge.source])), NOW).split("\n")
    return lines[edge.line - 1 : edge.line] == [""]


def _restore(change: Change, op: str, replaced: Mapping[str, Replaced]) -> bool:
    """Draft the old bytes. Return False if generated text changed since, and must be redone."""
    view, exact = change.view.whole, True
    restorable = {}
    for path, (before, after, own, _) in replaced.items():
        now = view.bytes(path)
        # Where case does not count, the old name of a renamed page reads as the new one.
        if disk.is_visible(path) and not view.exists(path):
            now = None
        if before is None and _ignores_later_files(view, path, replaced):
            continue
        if undo_store.fingerprint(now) == after:
            restorable[path] = before
        elif now == before:
            continue
        elif not own or (change.layout.kind(path) == "index" and _same_own_text(now, before)):
            exact = False
        else:
            raise Refused(
                "changed",
                f"{path} has changed since {op}, and undoing would lose that. Undo the later "
                "operation first (see `wiki log`), or edit the file by hand.",
            )
    for path, before in sorted(restorable.items(), key=lambda item: item[1] is not None):
        if before is None:
            change.delete(path)
        elif path.startswith(f"{view.layout.raw}/.text/"):
            change.replace_text(path, before)
        else:
            change.write(path, before)
    return exact


def _ignores_later_files(view: View, path: str, replaced: Mapping[str, Replaced]) -> bool:
    """Tell whether the file is a `.gitignore` that also keeps later files out of git."""
    if not path.endswith("/.gitignore"):
        return False
    folder = path.removesuffix(".gitignore")
    return any(file.startswith(folder) and file not in replaced for file in view.files())


def _same_own_text(now: bytes | None, before: bytes | None) -> bool:
    """Tell whether two versions of an index differ only in the generated part."""
    first, second = (with_generated(decode(d or b""), index.MARKER, "") for d in (now, before))
    return first == second
