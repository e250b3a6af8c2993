"""Made-up tasks, written through the same rules as any other."""
