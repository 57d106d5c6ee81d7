"""Connects the wiki to agents: `install`, `doctor`, Claude Code's hooks, and the MCP server."""
