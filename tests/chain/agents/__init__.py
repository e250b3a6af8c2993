"""Scripted agents, with no model in them. Each is a process that loads little, since it is started so often."""
