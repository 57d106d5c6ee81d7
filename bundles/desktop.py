"""Writes the Claude Desktop bundle: python bundles/desktop.py dist/wikiagent.mcpb

It holds this program's source. Desktop fetches Python and the libraries, at their locked versions.
"""

import asyncio
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import tomlkit

from plugin import ABOUT, PROJECT, ROOT
from wikiagent.agents.mcp import server


def manifest() -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        tools = asyncio.run(server(Path(folder), "bundle").list_tools())
    arguments = ["run", "--directory", "${__dirname}", "server.py", "${user_config.vault}"]
    return {
        "manifest_version": "0.4",
        "name": PROJECT["name"],
        "display_name": "Wiki",
        **ABOUT,
        "server": {
            "type": "uv",
            "entry_point": "server.py",
            "mcp_config": {"command": "uv", "args": arguments},
        },
        "tools": [{"name": tool.name, "description": tool.title} for tool in tools],
        "compatibility": {"runtimes": {"python": PROJECT["requires-python"]}},
        "user_config": {
            "vault": {
                "type": "directory",
                "title": "Wiki folder",
                "description": "An empty folder, or an Obsidian vault. Its notes are kept.",
                "required": True,
            }
        },
    }


def pyproject() -> str:
    """Return ours, with the `mcp` extra required, and without what only development needs."""
    document = tomlkit.parse((ROOT / "pyproject.toml").read_text("utf-8"))
    document["project"]["dependencies"].extend(PROJECT["optional-dependencies"]["mcp"])
    del document["project"]["optional-dependencies"], document["dependency-groups"]
    locked = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    document["tool"]["uv"] = {"constraint-dependencies": locked}
    return tomlkit.dumps(document)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest(), indent=2))
        bundle.writestr("pyproject.toml", pyproject())
        bundle.write(ROOT / "bundles/desktop_server.py", "server.py")
        for file in (
            ROOT / "README.md",
            *ROOT.glob("wikiagent/**/*"),
            *ROOT.glob("templates/**/*"),
        ):
            if file.is_file() and "__pycache__" not in file.parts:
                bundle.write(file, file.relative_to(ROOT))
    print(target)
