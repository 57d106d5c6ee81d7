"""Writes the Claude Code plugin, with its marketplace file, from the templates.

It has no hooks and approves no command. Its set-up runs `wiki install`, which adds both, so nothing
arrives twice, and no command runs unasked without the hook that guards it.
"""

import json
import shutil
import tomllib
from pathlib import Path

from wikiagent import __version__
from wikiagent.agents import prose
from wikiagent.agents.clients.claude import PLUGIN
from wikiagent.templates import template

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
ABOUT = {
    "version": __version__,
    "description": PROJECT["description"],
    "author": {"name": PROJECT["name"]},
}


def files() -> dict[str, str]:
    """Return the text of each generated file, by its path in the repository."""
    name, marketplace = PLUGIN.split("@")
    prompt = (ROOT / "setup-prompt.md").read_text("utf-8").partition("\n---\n")[2].strip()
    skills = {
        command: f"---\nname: {command}\n{text[4:]}\n\n{template('plugin/absent.md')}"
        for command, text in prose.commands().items()
    }
    skills["setup"] = template("plugin/setup.md", prompt=prompt)
    catalogue = {
        "name": marketplace,
        "description": ABOUT["description"],
        "owner": ABOUT["author"],
        "plugins": [{"name": name, "source": "./plugin", "description": ABOUT["description"]}],
    }
    return {
        ".claude-plugin/marketplace.json": json.dumps(catalogue, indent=2) + "\n",
        "plugin/.claude-plugin/plugin.json": json.dumps({"name": name, **ABOUT}, indent=2) + "\n",
        **{f"plugin/skills/{skill}/SKILL.md": text for skill, text in skills.items()},
    }


if __name__ == "__main__":
    shutil.rmtree(ROOT / "plugin", ignore_errors=True)
    for path, text in files().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_bytes(text.encode())
