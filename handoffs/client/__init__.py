"""The Python client. It needs only the standard library."""

from handoffs.client.api import Client, Task, briefing
from handoffs.client.context import Context
from handoffs.client.errors import Problem

__all__ = ["Client", "Context", "Problem", "Task", "briefing"]
