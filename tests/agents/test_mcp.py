import asyncio
import os
import sys

import pytest

mcp = pytest.importorskip("mcp")


def session(target, use):
    async def run():
        async with mcp.Client(target) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            await use(client, call)

    asyncio.run(run())


def in_process(wiki, actor=None):
    from wikiagent.agents.mcp import server

    return server(wiki.root, actor)


def test_a_client_records_supersedes_and_queries_a_decision(wiki):
    async def use(client, call):
        tools = (await client.list_tools()).tools
        assert all(tool.output_schema and len(tool.description) < 2000 for tool in tools)
        key = {"key": "app/database"}
        old = await call("claim", **key, value="SQLite", decision=True, reason="One user.")
        guard = {"supersedes": [old["id"]], "expect": (await call("current", **key))["token"]}
        new = await call("claim", **key, value="PostgreSQL", decision=True, **guard)
        assert new["outcome"] == "superseded"
        assert "changed" in await call("claim", **key, value="MySQL", **guard)
        answer = await call("query", question="Do we use SQLite as the database?")
        assert [(claim["value"], claim["state"]) for claim in answer["claims"]] == [
            ("PostgreSQL", "current"),
            ("SQLite", "superseded"),
        ]
        assert await call("history", **key) == wiki.json("history", "app/database")

    arguments = ["-m", "wikiagent", "mcp", "--vault", str(wiki.root), "--actor", "bot"]
    program = mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})
    session(program, use)
    assert wiki.json("current", "app/database")["claims"][0]["by"] == "bot"


def test_a_source_is_kept_and_quoted_but_no_outside_file_is_read(wiki, tmp_path):
    (tmp_path / "diary.md").write_text("A private okapi.\n")

    async def use(client, call):
        kept = await call("ingest", text="Backups run at 02:00.", title="Runbook")
        claim = {"key": "backup/time", "value": "02:00", "source": kept["sources"][0]["page"]}
        assert isinstance(await call("claim", **claim, quote="Backups run at noon."), str)
        assert (await call("claim", **claim, quote="Backups run at 02:00."))["outcome"] == "added"
        outside = claim | {"source": str(tmp_path / "diary.md")}
        assert isinstance(await call("claim", **outside), str)
        await call("ingest", text=str(tmp_path / "diary.md"), title="A path")
        rival = await call("claim", key="backup/time", value="04:00")
        assert len((await call("conflicts"))["conflicts"]) == 1
        await call("resolve", key="backup/time", keep=rival["id"], reason="Checked.")
        assert (await call("status"))["conflicts"] == 0
        await call("remember", key="editor", text="Uses Neovim.")
        assert (await call("memories"))["entries"][0]["key"] == "editor"
        assert [f for f in (await call("lint"))["findings"] if f["severity"] == "error"] == []

    session(in_process(wiki), use)
    assert not any(b"okapi" in data for data in wiki.files().values())


def test_a_client_plans_a_source_itself(wiki):
    async def use(client, call):
        kept = await call("ingest", text="Orbit keeps its queue in memory.", title="N", brief=True)
        statement = {"text": "Its queue is in memory.", "quote": "keeps its queue on tape"}
        page = {"name": "Orbit", "type": "entity", "summary": "A scheduler."}
        page["sections"] = [{"heading": "Design", "statements": [statement]}]
        plan = kept["brief"]["plan"] | {"pages": [page]}
        assert "quote" in await call("apply", plan=plan)
        statement["quote"] = "Orbit keeps its queue in memory"
        assert (await call("apply", plan=plan))["created"] == ["wiki/entities/Orbit.md"]

    session(in_process(wiki), use)


def test_the_matrix_holds_for_the_servers_actor(wiki):
    wiki.json("save", "The okapi earns most.", "--to", "Salaries", "--scope", "hr")
    wiki.json("save", "Who earns what is private.", "--to", "Policy")
    matrix = '[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!scope:hr"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)

    async def use(client, call):
        found = await call("search", text="earns")
        assert [hit["title"] for hit in found["results"]] == ["Policy"]
        assert "okapi" not in str(await call("show", page="Salaries"))
        assert "no argument 'actor'" in await call("show", page="Salaries", actor="ola")
        assert "denied" in await call("save", text="More.", to="Policy")

    session(in_process(wiki, "bot"), use)


def test_a_dated_text_comes_back_in_a_timeline(wiki):
    async def use(client, call):
        note = {"text": "The walrus sleeps on the ice.", "title": "Zoo"}
        assert "is ambiguous" in await call("ingest", **note, date="03/04/2024")
        await call("ingest", **note, date="2024-04-03")
        (entry,) = (await call("timeline", subject="walrus"))["entries"]
        assert (entry["date"], entry["text"]) == ("2024-04-03", note["text"])

    session(in_process(wiki), use)


def test_tools_are_described_and_a_misspelt_argument_writes_nothing(wiki):
    before = wiki.files()

    async def use(client, call):
        for tool in (await client.list_tools()).tools:
            assert tool.title and tool.input_schema["additionalProperties"] is False
            assert all(each["description"] for each in tool.input_schema["properties"].values())
        assert "Did you mean decision?" in await call("claim", key="a/b", value="c", decison=True)
        assert "It takes none" in await call("status", scope="a")

    session(in_process(wiki), use)
    assert wiki.files() == before


def test_a_long_page_is_read_in_parts(wiki):
    text = "# Long\n\n" + "Zażółć gęślą jaźń.\n" * 300 + "x" * 2500
    wiki.write("wiki/topics/Long.md", text)

    async def use(client, call):
        assert (await call("show", page="Long"))["text"] == text
        parts, offset = [], 0
        while offset is not None:
            part = await call("show", page="Long", offset=offset, limit=1000)
            parts, offset = [*parts, part["text"]], part["next_offset"]
        assert ("".join(parts), max(map(len, parts)), parts[0][-1]) == (text, 1000, "\n")
        assert "at least 1" in await call("show", page="Long", limit=0)
        assert f"only {len(text)}" in await call("show", page="Long", offset=10**6)

    session(in_process(wiki), use)


def test_the_brief_names_tools_and_no_command(wiki):
    async def use(client, call):
        source = {"text": "The walrus sleeps.\n\n" * 1500, "title": "Zoo", "brief": True}
        first = (await call("ingest", **source))["brief"]["text"]
        assert ("`wiki " in first, "`apply` tool" in first, "`part` 2" in first) == (0, 1, 1)
        assert (await call("ingest", **source, part=2))["brief"]["part"] == 2

    session(in_process(wiki), use)
