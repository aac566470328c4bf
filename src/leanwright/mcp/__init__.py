"""The MCP server: a thin front on `commands`, for coding agents."""
