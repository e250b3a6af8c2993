import pytest

from tests.cli.conftest import open_shell, shell  # noqa: F401
from tests.programs.model import scripted_model
from tests.programs.programs import INSTALLED, Claude, Codex, Gemini, is_isolated
from tests.support import services

PROGRAMS = {program.name: program for program in (Claude, Codex, Gemini)}


@pytest.fixture(scope="package", autouse=True)
def isolation():
    if not (INSTALLED.is_dir() and is_isolated()):
        services.unavailable("The agent programs run only under `make test-programs`.")


@pytest.fixture(params=PROGRAMS)
def agent(request, shell):  # noqa: F811
    """A real program, in a repository that `handoffs connect` has set up. Its origin is a bare one beside it."""
    shell.commit(a="1")
    shell.git("init", "-q", "--bare", "../remote")
    shell.git("remote", "add", "origin", "../remote")
    shell.begin("A task that nobody works on.")
    with scripted_model() as model:
        program = PROGRAMS.get(request.param, request.param)(shell.folder, shell.env, model)
        shell.ok("connect", program.name)
        yield program
        program.kill()
