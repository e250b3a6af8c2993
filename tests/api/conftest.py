import pytest

from tests.support.database import ledger_problems


@pytest.fixture(autouse=True)
def verified_afterwards(db):
    """Whatever a test did through the API, the ledger must account for it."""
    yield
    assert ledger_problems() == []
