"""Lyra's memory as MCP tools. The SDK is slow to import, so only the transports load it."""
