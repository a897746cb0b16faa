"""Fixtures for all tests. docs/contributing.md describes them."""

import itertools
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import hypothesis
import pytest

from tests.support.clock import FakeClock
from tests.support.environment import MODEL_CACHE, NO_SKIPS, scrubbed
from tests.support.lyra import companions
from tests.support.model_server import ModelServer
from tests.support.postgres import running_postgres
from tests.support.servers import LyraProcess, LyraThread

hypothesis.settings.register_profile(
    "lyra",
    derandomize=True,
    database=None,
    max_examples=50,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("lyra")


def _scrub(user_home, lyra_home):
    return mock.patch.dict(os.environ, scrubbed(user_home, lyra_home), clear=True)


def pytest_configure(config):
    # Before collection, so that imports and session fixtures see no real settings either.
    stack = ExitStack()
    config.add_cleanup(stack.close)
    folder = tempfile.TemporaryDirectory(prefix="lyra-tests-", ignore_cleanup_errors=True)
    user_home = Path(stack.enter_context(folder))
    stack.enter_context(_scrub(user_home, user_home / "lyra"))


def _forbid_skip(report):
    if NO_SKIPS and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]} (LYRA_TEST_NO_SKIPS=1 makes a skip a failure)"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


@pytest.fixture(autouse=True)
def home(tmp_path_factory):
    """This test's LYRA_HOME, an empty folder inside a temporary HOME."""
    user_home = tmp_path_factory.mktemp("home")
    lyra_home = user_home / "lyra"
    lyra_home.mkdir()
    with _scrub(user_home, lyra_home):
        yield lyra_home


@pytest.fixture(scope="session")
def model_cache():
    """The real user's model cache, which outlives the test run."""
    MODEL_CACHE.mkdir(parents=True, exist_ok=True)
    return MODEL_CACHE


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs a test twice: with None, which means SQLite, and with an empty PostgreSQL database."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.stop()


@pytest.fixture
def serve(home, tmp_path_factory):
    """Starts `lyra serve` as a process. It has no model unless given one: `env=model.env`."""
    folder, numbers = tmp_path_factory.mktemp("serve"), itertools.count(1)
    with ExitStack() as stack:

        def start(env=None, args=()):
            server = LyraProcess(env or {}, args, folder / f"{next(numbers)}.log")
            stack.callback(lambda: print(server.log()))  # shown when the test fails
            stack.callback(server.stop)
            server.wait_until_up()
            return server

        yield start


@pytest.fixture
def dreams():
    """Whether `make_api` leaves dreaming on. A module that needs it overrides this."""
    return False


@pytest.fixture
def make_api(home, model, clock, dreams):
    """Starts Lyra in a thread, on `model` and `clock`. In `env`, None removes a variable."""
    with ExitStack() as stack:

        def start(env=None):
            server = LyraThread(model.env | (env or {}), clock, dreams)
            stack.callback(server.stop)
            server.wait_until_up()
            return server

        yield start


@pytest.fixture
def api(make_api):
    return make_api()


@pytest.fixture
async def make_lyra(home, model, clock):
    """Starts Lyra in this test's event loop: `await make_lyra({"VARIABLE": "value"})`."""
    async with companions(model.env, clock) as start:
        yield start


@pytest.fixture
async def lyra(make_lyra):
    return await make_lyra()


@pytest.fixture
async def lyra_on_each(make_lyra, database_url):
    """Runs a test on SQLite and on PostgreSQL."""
    return await make_lyra({"LYRA_DATABASE_URL": database_url or ""})
