"""The readers of agent transcripts. `handoffs.formats.imports` is the way in."""
