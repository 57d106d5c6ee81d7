"""Many writers, readers and kills on one vault. `make stress` runs the long form."""

import json
import os
import random
import re
import signal
import time
from collections import Counter
from multiprocessing.connection import wait

from processes import context, may_fork

from wikiagent import Wiki
from wikiagent.catalog import reading
from wikiagent.vault import Vault, log, transaction

LONG = bool(os.environ.get("WIKI_TEST_LONG"))
WRITERS, WRITES, KILLS = (16, 1000, 500) if LONG else (4, 32, 16)
KINDS = ("page", "line", "claim", "source")
KILLED = -signal.SIGTERM if os.name == "nt" else -signal.SIGKILL


def write(wiki, kind, word, scratch):
    if kind == "page":
        wiki.save(f"About {word}.", to=word)
    elif kind == "line":
        wiki.save(f"- {word}", to="Shared")
    elif kind == "claim":
        wiki.claim(f"stress/{word}", "yes")
    else:
        (scratch / f"{word}.md").write_text(f"# {word}\n\nA note called {word}.\n")
        wiki.ingest(scratch / f"{word}.md")


def write_and_tell(tell, *what):
    """Write, and send a sign at the start and another as the transaction begins."""
    transact = transaction.transact
    transaction.transact = lambda *a, **k: (tell.send("transaction"), transact(*a, **k))
    tell.send("started")
    write(*what)


def attempt(wiki, kind, word, scratch, rng, kill):
    """One write in a process of its own. Half of the kills wait for its transaction to begin."""
    signs, tell = context.Pipe(duplex=False)
    process = context.Process(target=write_and_tell, args=(tell, wiki, kind, word, scratch))
    process.start()
    tell.close()
    if kill:
        signs.recv()
        aimed = rng.random() < 0.5
        wait([signs], None if aimed else rng.uniform(0, 0.1 * WRITERS))
        time.sleep(rng.uniform(0, 0.012))
        process.kill()
    process.join()
    signs.close()
    assert process.exitcode in (0, KILLED), f"the write of {word} failed"
    return process.exitcode == 0


def writer(root, number, scratch):
    rng, wiki = random.Random(number), Wiki.open(root, actor=f"writer {number}")
    writes, kills = (len(range(number, total, WRITERS)) for total in (WRITES, KILLS))
    outcomes = []
    while writes > 0 or kills > 0:
        kind, word = rng.choice(KINDS), f"w{number}x{len(outcomes)}z"
        kill = rng.random() * (max(writes, 0) + kills) < kills
        acknowledged = attempt(wiki, kind, word, scratch, rng, kill)
        writes, kills = writes - acknowledged, kills - (not acknowledged)
        outcomes.append((kind, word, acknowledged))
    (scratch / f"{number}.json").write_text(json.dumps(outcomes))


def landed(view):
    """The writes that this view shows, once it is sure that pages, index and log agree."""

    def words(text):
        return re.findall(r"w\d+x\d+z", text)

    pages = [page for page in view.pages() if page.type != "source" or words(page.title)]
    by_page = Counter(word for page in pages for word in set(words(page.path)))
    index = " ".join(view.text(path) for path in view.files("index"))
    text = view.text("wiki/log.md")
    entries = log.entries(text)
    assert log.verify(text) == []
    assert set(by_page) == set(words(" ".join(re.findall(r"\n- \[\[.*", index))))
    logged = Counter(word for entry in entries for word in set(words(entry.title)))
    assert set(logged) == set(by_page) and set(logged.values()) <= {1}
    lines = words(view.text("wiki/topics/Shared.md"))
    assert len(lines) == sum(entry.title == "Shared" for entry in entries) - 1
    return logged + Counter(lines)


def reader(root, stop, reads):
    while not stop.is_set():
        with reading(Vault(root)) as view:
            landed(view)
        Wiki.open(root).status()
        reads.value += 1
        time.sleep(0.3 if LONG else 0.02)


@may_fork
def test_every_acknowledged_write_is_there_once(wiki, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKI_LOCK_TIMEOUT", "600")
    wiki.json("save", "Lines:", "--to", "Shared")
    for number, kind in enumerate(KINDS):
        write(wiki.api, kind, f"w99x{number}z", tmp_path)

    stop, reads = context.Event(), context.Value("i")
    readers = [context.Process(target=reader, args=(wiki.root, stop, reads)) for _ in range(2)]
    writers = [
        context.Process(target=writer, args=(wiki.root, n, tmp_path)) for n in range(WRITERS)
    ]
    for process in readers + writers:
        process.start()
    for process in writers:
        process.join()
    stop.set()
    for process in readers:
        process.join()
    assert {process.exitcode for process in readers + writers} == {0}

    wiki.json("save", "The last writer finishes what a killed one began.", "--to", "End")
    outcomes = [o for n in range(WRITERS) for o in json.loads((tmp_path / f"{n}.json").read_text())]
    acknowledged = {word for _, word, done in outcomes if done}
    with reading(Vault(wiki.root)) as view:
        found = landed(view)
    assert len(acknowledged) >= WRITES and len(outcomes) - len(acknowledged) == KILLS
    assert acknowledged <= found.keys() and set(found.values()) == {1}
    assert [f for f in wiki.json("lint")["findings"] if f["severity"] == "error"] == []
    assert reads.value > 0
    print(
        f"{len(acknowledged)} writes acknowledged, {KILLS} killed, of which "
        f"{len(found) - len(acknowledged) - len(KINDS)} had committed; {reads.value} reads"
    )
