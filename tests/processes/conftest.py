import pytest

from tests.support import migrated, services
from tests.support.server import Server


@pytest.fixture
def new_install(tmp_path):
    """Not yet started, and with no data folder."""
    server = Server(tmp_path)
    yield server
    server.close()


@pytest.fixture
def embedded(new_install):
    """Not yet started."""
    migrated.put_sqlite_database(new_install.env["HANDOFFS_HOME"])
    return new_install


@pytest.fixture
def redis_port():
    return services.free_port()


@pytest.fixture
def redis(redis_port):
    with services.redis_process(redis_port) as process:
        yield process


@pytest.fixture
def database():
    with migrated.postgresql_database() as url:
        yield url


@pytest.fixture
def team(tmp_path, redis, redis_port, database):
    """Not yet started, so that a test chooses which of its processes run."""
    server = Server(tmp_path, HANDOFFS_DATABASE_URL=database, HANDOFFS_REDIS_URL=services.redis_url(redis_port))
    yield server
    server.close()
