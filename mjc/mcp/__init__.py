"""The MCP server, over stdio. docs/agents.md is the manual."""
