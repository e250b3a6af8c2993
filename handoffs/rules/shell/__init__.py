"""Which commands a shell line may run. A hook loads this on every tool call, so it imports next to nothing."""

from handoffs.rules.shell.walking import UNREAD, Command, commands

__all__ = ["UNREAD", "Command", "commands"]
