"""What the life of a delegation means for sending it over A2A."""

from handoffs.models import Endpoint
from handoffs.writes.change import Change


def endpoint_for(project_id: int, to: str) -> Endpoint | None:
    return None


def begin(child: Change, endpoint: Endpoint) -> None:
    pass


def wind_up(child: Change) -> None:
    pass


def heard(child: Change) -> None:
    pass
