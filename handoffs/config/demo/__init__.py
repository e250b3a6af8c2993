"""Two made-up tasks, written through the same rules as any other."""
