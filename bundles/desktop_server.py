"""What Claude Desktop runs: the MCP server, on a folder that is first made a vault if need be."""

import sys
from pathlib import Path

from wikiagent import Wiki, WikiError
from wikiagent.agents.mcp import server

try:
    folder = Path(sys.argv[1]).expanduser()
    if not any((each / "wiki.toml").is_file() for each in (folder, *folder.parents)):
        Wiki.init(folder)
    serving = server(Wiki.open(folder).root, None)
except WikiError as error:
    sys.exit(f"wiki: {error}")
serving.run()
