"""A scripted agent. It keeps nothing between runs, and knows only what its briefing and the API tell it."""
