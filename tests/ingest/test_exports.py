"""Exports of other apps, as they are downloaded."""

import io
import json
import os
import zipfile
from contextlib import ExitStack, contextmanager, suppress

import pytest
from sample_files import zipped

from wikiagent.catalog import reading
from wikiagent.catalog.dates import Dates
from wikiagent.vault import Vault

MARCH_3, DAY = 1772532000, 86_400  # 2026-03-03 10:00 UTC


@pytest.fixture
def ingest(wiki, file):
    def run(name, content, *options, code=0):
        data = content if isinstance(content, bytes | str) else json.dumps(content)
        return wiki.json("ingest", file(name, data), *options, code=code)["sources"]

    return run


def text(wiki, source):
    return (wiki.root / source["text"]).read_text(encoding="utf-8")


def page(wiki, source):
    return (wiki.root / source["page"]).read_text(encoding="utf-8")


def date_of(wiki, source, words):
    lines = enumerate(text(wiki, source).split("\n"), 1)
    with reading(Vault(wiki.root)) as view:
        return Dates(view).at(source["text"], next(n for n, line in lines if words in line))


def outcomes(sources):
    return [source["outcome"] for source in sources]


def node(parent, role, words, at=None, **more):
    content = {"content_type": "text", "parts": [words]}
    message = {"author": {"role": role}, "create_time": at, "content": content} | more
    return {"parent": parent, "message": message}


def chatgpt(id, title, *said, **more):
    nodes = {"0": {"parent": None, "message": None}}
    for n, words in enumerate(said):
        nodes[str(n + 1)] = node(str(n), ("user", "assistant")[n % 2], words, MARCH_3 + n * DAY)
    record = {"title": title, "create_time": MARCH_3, "mapping": nodes, "id": id}
    return record | {"current_node": str(len(said))} | more


COOLING = chatgpt("c1", "Cooling", "How long should the kiln cool?", "Let it rest overnight.")
CLAY = chatgpt("c2", "Clay", "Which clay suits mugs?", "Stoneware suits mugs.")


def test_chatgpt_gives_a_source_for_each_conversation_with_its_kept_branch(wiki, ingest):
    answer = "# Plan\n\nRest it overnight. \ue200cite\ue202turn0search1\ue201\n\n```sh\nwait"
    cooling = chatgpt("c1", "Cooling", "How long?", answer, "Thanks, that worked.")
    cooling["mapping"]["dead"] = node("1", "assistant", "Two hours.", MARCH_3)
    files = {
        "conversations.json": json.dumps([cooling, CLAY, chatgpt("c3", "New chat")]),
        "chat.html": "<p>Two hours.</p>",
        "user.json": '{"email": "ada@example.org"}',
        "file-1.png": b"\x89PNG\r\n",
    }
    first, second = ingest("export.zip", zipped(files))
    assert [first["page"], second["page"]] == ["wiki/sources/Cooling.md", "wiki/sources/Clay.md"]
    assert text(wiki, first) == (
        "# Cooling\n\n## User, 2026-03-03 10:00\n\nHow long?\n\n## ChatGPT, 2026-03-04 10:00\n\n"
        "### Plan\n\nRest it overnight.\n\n```sh\nwait\n\n```\n\n"
        "## User, 2026-03-05 10:00\n\nThanks, that worked.\n"
    )
    days = [date_of(wiki, first, words) for words in ("How long", "Rest it", "Thanks")]
    assert days == ["2026-03-03", "2026-03-04", "2026-03-05"]
    assert first["warnings"] == [
        "left out of its export: 1 empty conversation, 2 index or account files, 1 picture",
        "left out of its text: 1 message on other branches",
    ]


def test_a_newer_download_updates_what_changed_and_an_older_one_nothing(wiki, ingest):
    ingest("march.zip", zipped({"conversations.json": json.dumps([COOLING, CLAY])}))
    turns = ["How long should the kiln cool?", "Let it rest overnight.", "In winter?", "Longer."]
    longer, new = chatgpt("c1", "Kiln", *turns), chatgpt("c4", "Glaze", "Which?", "Celadon.")
    later = ingest("april/conversations.json", [new, CLAY | {"is_starred": None}, longer])
    assert outcomes(later) == ["added", "unchanged", "updated"]
    between = ingest("old/conversations.json", [chatgpt("c1", "Cooling", *turns[:3]), CLAY])
    assert outcomes(between) == ["unchanged", "unchanged"]
    assert "older than the one ingested" in between[0]["warnings"][0]
    assert outcomes(wiki.json("ingest", "march.zip")["sources"]) == ["unchanged", "unchanged"]
    assert "Longer." in text(wiki, between[0])
    assert len(list((wiki.root / "wiki/sources").iterdir())) == 3


def test_two_downloads_in_one_folder_give_each_conversation_once(wiki, file):
    longer = chatgpt("c1", "Cooling", "How long?", "Overnight.", "In winter?")
    file("down/a.zip", zipped({"conversations.json": json.dumps([longer, CLAY])}))
    file("down/b.zip", zipped({"conversations.json": json.dumps([COOLING])}))
    sources = wiki.json("ingest", "down")["sources"]
    assert outcomes(sources) == ["added", "added"]
    assert "In winter?" in text(wiki, sources[0])


def test_an_export_in_the_raw_folder_waits_only_once(wiki):
    files = {"conversations.json": json.dumps([COOLING, CLAY])}
    (wiki.root / "raw/export.zip").write_bytes(zipped(files))
    for name, content in slack(kiln_2026_03_03=[said("U1", "We fire on Friday.")]).items():
        (wiki.root / "raw/slack" / name).parent.mkdir(exist_ok=True)
        (wiki.root / "raw/slack" / name).write_text(content)
    assert outcomes(wiki.json("ingest")["sources"]) == ["added"] * 3
    assert wiki.json("ingest")["sources"] == []


def test_a_credential_or_damage_costs_only_its_own_conversation(ingest):
    secret = chatgpt("c5", "Key", "Use " + "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8")
    odd = {"mapping": {"a": 3}, "current_node": "a"}
    data = json.dumps([COOLING, secret, odd, CLAY, COOLING])[:-40]
    sources = ingest("conversations.json", data, code=1)
    assert [each["code"] for each in sources] == [None, "secret", "corrupt", None, "truncated"]


def test_conversations_longer_than_what_is_read_at_once(wiki, ingest):
    padded = [each | {"notes": "é" * 400_000} for each in (COOLING, CLAY)]
    data = "\ufeff" + json.dumps(padded, indent=1).replace("\n", "\r\n")
    assert outcomes(ingest("conversations.json", data)) == ["added", "added"]


def test_claude_keeps_the_newest_branch_with_its_artifacts_and_pasted_text(wiki, ingest):
    def message(id, parent, sender, day, *blocks, **more):
        at = f"2026-03-0{day}T10:00:00.123456Z"
        known = {"uuid": id, "parent_message_uuid": parent, "sender": sender, "created_at": at}
        return known | {"text": "All of it, run together.", "content": blocks} | more

    def said(words):
        return {"type": "text", "text": words}

    artifact = {"type": "text/markdown", "title": "Rota", "content": "Ada fires on Monday."}
    pasted = [{"file_name": "paste.txt", "extracted_content": "We are three."}]
    thought = {"type": "thinking", "thinking": "Hm."}
    wrote = {"type": "tool_use", "name": "artifacts", "input": artifact}
    messages = [
        message("a", "root", "human", 3, said("Draft a rota."), attachments=pasted),
        message("c", "a", "assistant", 5, thought, said("Here it is."), wrote),
        message("b", "a", "assistant", 4, said("A first try.")),
    ]
    (source,) = ingest(
        "conversations.json", [{"uuid": "u", "name": "Rota", "chat_messages": messages}]
    )
    assert text(wiki, source) == (
        "# Rota\n\n## User, 2026-03-03 10:00\n\nDraft a rota.\n\n### Attachment: paste.txt\n\n"
        "We are three.\n\n## Claude, 2026-03-05 10:00\n\nHere it is.\n\n### Artifact: Rota\n\n"
        "Ada fires on Monday.\n"
    )
    assert date_of(wiki, source, "Ada fires") == "2026-03-05"
    assert source["warnings"] == [
        "left out of its text: 1 message on other branches, 1 step of reasoning"
    ]


def test_other_json_with_a_mapping_is_still_an_outline(wiki, ingest):
    (source,) = ingest("index.json", [{"mapping": {"name": {"type": "text"}}}])
    assert "- type: text" in text(wiki, source)


def said(user, words, days=0, **more):
    return {
        "type": "message",
        "user": user,
        "text": words,
        "ts": f"{MARCH_3 + days * DAY}.0",
    } | more


def slack(**days):
    lists = {
        "users.json": [{"id": "U1", "real_name": "Ada North"}, {"id": "U2", "name": "bo"}],
        "channels.json": [{"id": "C1", "name": "kiln"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    }
    files = lists | {f"{k.replace('_', '/', 1).replace('_', '-')}.json": v for k, v in days.items()}
    return {name: json.dumps(content) for name, content in files.items()}


def test_slack_gives_a_source_for_a_channel_and_month_with_names_and_threads(wiki, ingest):
    thread = f"{MARCH_3}.0"
    token = "https://files.slack.com/a.pdf?t=xoxe-" + "1234567890-" * 3 + "0123456789abcdef" * 2
    files = slack(
        kiln_2026_03_03=[
            said("U1", "<@U2> we fire on ~Monday~ Friday &amp; rest.", thread_ts=thread)
        ],
        kiln_2026_03_04=[
            said("U2", "See <https://example.org|the rota> in <#C1>.\n\n# 2 is free", 1),
            said("U2", "<@U2> has joined", 2, subtype="channel_join"),
        ],
        kiln_2026_04_02=[
            said("U2", "Friday worked.", 30, thread_ts=thread),
            said("U1", "", 31, files=[{"name": "a.pdf", "url_private": token}]),
        ],
        D1_2026_03_03=[said("U1", "My salary is too low.")],
    )
    direct, march, april = ingest("Studio Slack export.zip", zipped(files))
    assert text(wiki, march) == (
        "# Slack kiln 2026-03\n\n## 2026-03-03\n\n"
        "[2026-03-03 10:00] Ada North: @bo we fire on ~~Monday~~ Friday & rest.\n\n"
        "[2026-04-02 10:00] bo (reply): Friday worked.\n\n## 2026-03-04\n\n"
        "[2026-03-04 10:00] bo: See the rota (https://example.org) in #kiln.\n  \\# 2 is free\n"
    )
    days = [date_of(wiki, march, words) for words in ("we fire", "worked", "is free")]
    assert days == ["2026-03-03", "2026-04-02", "2026-03-04"]
    assert "Ada North: (file: a.pdf)" in text(wiki, april)
    assert "xoxe" not in (wiki.root / april["raw"]).read_text()
    assert "private: true" in page(wiki, direct) and "private: true" not in page(wiki, march)


def test_a_slack_export_of_a_later_span_keeps_the_earlier_messages(wiki, ingest, file):
    first, deleted, last = (
        said("U1", words, n) for n, words in enumerate(("One.", "Oops.", "Two."))
    )
    ingest("a.zip", zipped(slack(kiln_2026_03_03=[first, deleted, last])))
    for name, content in slack(kiln_2026_03_09=[said("U2", "Three.", 6)]).items():
        file(f"b/{name}", content)
    # The names are above the folder that is named.
    (later,) = wiki.json("ingest", "b/kiln")["sources"]
    assert later["outcome"] == "updated"
    assert all(each in text(wiki, later) for each in ("One.", "Oops.", "bo: Three."))
    (again,) = ingest("c.zip", zipped(slack(kiln_2026_03_03=[first, last])))
    assert "Oops." not in text(wiki, again) and "Three." in text(wiki, again)


def test_notion_pages_lose_their_ids_and_keep_their_properties(wiki, ingest):
    one, two = "1" * 31 + "a", "2" * 31 + "b"

    def export(title, words):
        about = "Created: March 3, 2026 10:00 AM\nCreated by: Ada\nTags: kiln"
        note = f"# {title}\n\n{about}\n\n{words}\n"
        files = {
            f"Export-{title}/{title} {one}.md": note,
            f"Export-{title}/Orders {two}.csv": "Name,Kg\nClay,10\n",
            f"Export-{title}/Orders {two}_all.csv": "Name,Kg\nClay,10\nSand,5\n",
        }
        return zipped({"Part-1.zip": zipped(files)})

    note, orders = ingest("a.zip", export("Firing", "We fire the big kiln on every Monday."))
    assert orders["page"] == "wiki/sources/Orders.md" and "Sand" in text(wiki, orders)
    for line in ("author: Ada", "published: 2026-03-03", "summary: We fire the big kiln"):
        assert line in page(wiki, note)
    later = ingest("b.zip", export("Kiln days", "We fire on Friday."))
    assert [(each["outcome"], each["page"]) for each in later] == [
        ("updated", "wiki/sources/Firing.md"),
        ("unchanged", "wiki/sources/Orders.md"),
    ]


def enex(*notes):
    each = (
        f"<note><title>{title}</title><created>20260303T100000Z</created><tag>studio</tag>"
        f"<note-attributes><author>Ada</author></note-attributes><content>\n<![CDATA[<?xml "
        f'version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note>{body}</en-note>]]>'
        "</content></note>"
        for title, body in notes
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<en-export>{"".join(each)}</en-export>'


def test_evernote_gives_a_source_for_each_note(wiki, ingest):
    tasks = (
        '<div><en-todo checked="true"/>Order clay\x0b</div><div><en-todo/>Pay</div>'
        '<ul style="--en-todo:true;"><li style="--en-checked:true;"><div>Sweep</div></li></ul>'
        "<en-crypt>RU5DMA==</en-crypt>"
    )
    first, _ = ingest("a.enex", enex(("Tasks", tasks), ("Clay", "<div>Ten bags.</div>")))
    assert text(wiki, first) == "# Tasks\n\n- [x] Order clay\n\n- [ ] Pay\n\n- [x] Sweep\n"
    assert first["warnings"] == ["left out of its text: 1 encrypted passage"]
    assert "author: Ada" in page(wiki, first) and date_of(wiki, first, "Pay") == "2026-03-03"
    later = enex(("Clay", "<div>Twelve bags.</div>"), ("Tasks", tasks), ("Cut", "off"))[:-30]
    assert outcomes(ingest("b.enex", later, code=1)) == ["updated", "unchanged", "failed"]


def test_a_confluence_space_gives_its_current_pages_with_their_comments(wiki, ingest):
    def record(kind, id, **properties):
        values = (
            f'<id name="id">{v}</id>' if isinstance(v, int) else f"<![CDATA[{v}]]>"
            for v in properties.values()
        )
        inner = (
            f'<property name="{k}">{v}</property>' for k, v in zip(properties, values, strict=True)
        )
        return f'<object class="{kind}"><id name="id">{id}</id>{"".join(inner)}</object>'

    code = (
        '<ac:structured-macro ac:name="code"><ac:plain-text-body><![CDATA[fire --slow]] >'
        "</ac:plain-text-body></ac:structured-macro>"
    )
    mention = '<p>Ask <ac:link><ri:user ri:userkey="9" /></ac:link> first.</p>'
    records = [
        record("BodyContent", 11, body=mention + code, content=1),
        record(
            "Page", 1, title="Firing", creator=9, lastModificationDate="2026-03-03 10:00:00.000"
        ),
        record("Page", 2, title="Firing", originalVersion=1),
        record("BodyContent", 12, body="<p>An old version.</p>", content=2),
        record("Comment", 3, containerContent=1, creator=9, creationDate="2026-04-01 09:00:00.000"),
        record("BodyContent", 13, body="<p>Slower is better.</p>", content=3),
        record("Page", 4, title="Wages"),
        record("Page", 5, title="Bonuses", parent=4),
        record("ContentPermissionSet", 6, type="View", owningContent=4),
        record("ConfluenceUserImpl", 9, name="ada"),
    ]
    entities = f"<hibernate-generic>{''.join(records)}</hibernate-generic>"
    firing, *others = ingest("space.zip", zipped({"entities.xml": entities}))
    assert text(wiki, firing) == (
        "# Firing\n\nAsk @ada first.\n\n```\nfire --slow\n```\n\n"
        "# Comment: ada, 2026-04-01 09:00\n\nSlower is better.\n"
    )
    assert [date_of(wiki, firing, w) for w in ("Ask", "Slower")] == ["2026-03-03", "2026-04-01"]
    assert ["private: true" in page(wiki, each) for each in (firing, *others)] == [
        False,
        True,
        True,
    ]


def test_any_zip_is_read_as_a_folder_is(wiki, ingest):
    files = {
        "a/Zażółć.md": "Clay is wet.",
        "__MACOSX/a/._x.md": "x",
        "a/.git/x.md": "x",
        "b.exe": "x",
    }
    (source,) = ingest("notes.zip", zipped(files))
    assert (source["input"], source["page"]) == ("notes.zip/a/Zażółć.md", "wiki/sources/Zażółć.md")
    assert source["warnings"] == ["left out of its export: 1 file of other kinds"]
    assert outcomes(ingest("notes (1).zip", zipped({"a/Zażółć.md": "It is dry."}))) == ["updated"]
    piped = wiki.json("ingest", "-", stdin=zipped({"c.md": "Sand is dry."}))["sources"]
    assert outcomes(piped) == ["added"]


def swollen():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a")
        archive.getinfo("a.txt").file_size = 2**30
    return data.getvalue()


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else zipped({"a.md": "Hi."})


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (zipped({"ok.md": "Hi.", "../out.md": "Hi."}), "unsafe-path", "'../out.md' climbs out"),
        (zipped({"a\\..\\..\\out.md": "Hi."}), "unsafe-path", "climbs out"),
        (zipped({"/tmp/out.md": "Hi."}), "unsafe-path", "climbs out"),
        (zipped({"in.zip": zipped({"C:/out.md": "Hi."})}), "unsafe-path", "climbs out"),
        (zipped({"a.md": "Hi." * 50})[:-30], "truncated", "truncated archive"),
        (zipped({"a.md": "Hi."}).replace(b"PK\1\2", b"PK\1\7"), "corrupt", "corrupt archive"),
        (b"<html>Your link has expired.</html>", "corrupt", "is no archive"),
        (swollen(), "too-large", "200 times its own size"),
        (nested(3), "too-large", "one inside the other"),
        (zipped({"a.png": "x"}), "empty", "only 1 picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_the_cause_and_the_rest_lands(wiki, file, data, code, cause):
    file("in/bad.zip", data)
    file("in/good.md", "Clay is wet.")
    good, bad = wiki.json("ingest", "in", code=1)["sources"]
    assert (good["outcome"], bad["code"]) == ("added", code)
    assert "bad.zip: " in bad["error"] and cause in bad["error"]


def test_a_damaged_member_costs_only_itself(ingest):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.md", "Clay is wet.")
        archive.writestr("b.md", "Sand is dry.")
    sources = ingest("a.zip", data.getvalue().replace(b"wet", b"wit"), code=1)
    assert [each["code"] for each in sources] == ["corrupt", None]


def test_each_work_of_a_bibliography_has_its_own_date(wiki, ingest):
    fields = ("year = 2020, month = mar", "year = 2019", "note = {In press}")
    works = (f"@book{{k{n}, title = {{Work {n}}}, {each}}}\n" for n, each in enumerate(fields))
    (source,) = ingest("a.bib", "".join(works))
    assert [date_of(wiki, source, f"key: k{n}") for n in range(3)] == ["2020-03", "2019", None]


def test_a_claim_stays_in_force_when_its_conversation_goes_on(wiki, ingest):
    source, _ = ingest("conversations.json", [COOLING, CLAY])
    quote = ("--source", source["page"], "--quote", "Let it rest overnight.")
    wiki.json("claim", "kiln/cooling", "overnight", *quote)
    before = wiki("current").out
    turns = ["How long should the kiln cool?", "Let it rest overnight.", "Thanks."]
    assert outcomes(ingest("b.json", [chatgpt("c1", "Cooling", *turns)])) == ["updated"]
    assert "overnight" in before and wiki("current").out == before


@contextmanager
def room_for_open_files(count):
    with ExitStack() as stack:
        if os.name == "nt":
            # Its limit cannot be lowered, but is low enough to use up.
            held = []
            with suppress(OSError):
                while True:
                    held.append(os.dup(0))
            for descriptor in held[:count]:
                os.close(descriptor)
            for descriptor in held[count:]:
                stack.callback(os.close, descriptor)
        else:
            from resource import RLIMIT_NOFILE, getrlimit, setrlimit

            limits = getrlimit(RLIMIT_NOFILE)
            setrlimit(RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + count, limits[1]))
            stack.callback(setrlimit, RLIMIT_NOFILE, limits)
        yield


def test_many_archives_need_no_more_open_files_than_one(wiki, file):
    for number in range(80):
        file(f"in/{number}.zip", zipped({"in.zip": zipped({"a.md": "Clay is wet."})}))
    with room_for_open_files(50):
        assert len(wiki.json("ingest", "in")["sources"]) == 80
