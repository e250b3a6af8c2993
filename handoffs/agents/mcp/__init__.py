"""`handoffs mcp`: the task as a few tools. Only `server` needs the SDK."""
