"""The `mcp` command."""

from __future__ import annotations

from wikiagent.cli.run import Run


def mcp(run: Run) -> None:
    """Serve the vault to an MCP client, over standard input and output.

    The vault and the actor are fixed when it starts.

    Example:
      claude mcp add --scope user wiki -- wiki mcp --vault ~/wiki
    """
    from importlib.util import find_spec

    from wikiagent.errors import missing_extra

    if not find_spec("mcp"):
        raise missing_extra("mcp", "The MCP server")
    from wikiagent.agents.mcp import server

    server(run.wiki.root, run.actor).run()
