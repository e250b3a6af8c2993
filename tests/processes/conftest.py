import pytest

from tests.support import services
from tests.support.server import Server


@pytest.fixture
def embedded(tmp_path):
    """Not yet started."""
    server = Server(tmp_path)
    yield server
    server.close()


@pytest.fixture
def redis_port():
    return services.free_port()


@pytest.fixture
def redis(redis_port):
    with services.redis_process(redis_port) as process:
        yield process


@pytest.fixture
def team(tmp_path, redis, redis_port):
    """Not yet started, so that a test chooses which of its processes run."""
    with services.scratch_database() as database:
        server = Server(tmp_path, HANDOFFS_DATABASE_URL=database, HANDOFFS_REDIS_URL=services.redis_url(redis_port))
        yield server
        server.close()
