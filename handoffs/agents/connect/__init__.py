"""Writes the hooks, the MCP server and the skill into an agent program's settings for a project."""
