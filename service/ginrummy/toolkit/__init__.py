"""What programs use: the library, the environment, the arena, the client and the MCP tools."""
