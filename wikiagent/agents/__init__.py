"""Life inside an agent: installing, checking the installation, hooks, and the MCP server."""
