"""Builds the instructions, commands and skills that agents are given, from `templates/agents/`."""

from typing import Any

from wikiagent import hook_state
from wikiagent.markdown import frontmatter
from wikiagent.templates import template, template_path


def commands() -> dict[str, str]:
    """Return the text of each slash command, by name."""
    files = hook_state.listed(template_path("agents/commands"))
    return {f[:-3]: template(f"agents/commands/{f}").strip() for f in files if f.endswith(".md")}


def skill(name: str, command: str) -> str:
    """Turn a slash command into a skill, which has no arguments since it sees the conversation."""
    front = frontmatter.read(command)
    head = frontmatter.render({"name": name, "description": front.data["description"]})
    lines = command[front.body_start :].split("\n")
    return (head + "\n".join(line for line in lines if "$ARGUMENTS" not in line)).strip()


def instructions(record: dict[str, Any], *, hooked: bool = False) -> str:
    """Return the standing instructions. Unless `hooked`, they do not count on hooks running."""
    values = {**record, "drafts": hook_state.drafts_folder(record["state"])}
    opening = template(f"agents/{'hooked' if hooked else 'unhooked'}.md", **values).strip()
    if not hooked and record["fixed_actor"]:
        opening += " " + template("agents/actor.md", **values).strip()
    return template("agents/instructions.md", **values, start=opening).strip()
