"""The HTTP, MCP and labelling servers."""
