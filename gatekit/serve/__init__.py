"""The gate and its scenarios over HTTP and MCP, and the case board."""
