import compileall
import os
import tempfile
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from arena.core.registry import RULE_SETS
from arena.launch import sandbox
from arena.server.net import reactor

pytest.register_assert_rewrite("tests.support", "tests.web.browsing", "tests.web.viewing")

from tests import portable  # noqa: E402
from tests.rules.whist import WHIST  # noqa: E402
from tests.support import ROOT, Server, missing  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--portable", action="store_true", help="Drive every table without epoll, as on macOS and Windows."
    )


def pytest_configure(config):
    """The tests start very many Python processes. Spare each the compiling of our source, and numpy's thread pool."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    compileall.compile_dir(ROOT / "arena", quiet=2)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share something slow to make go to one worker: compiled code, or a viewer's contest."""
    for item in items:
        if "shark" in item.nodeid or "review" in item.name:
            item.add_marker(pytest.mark.xdist_group("shark"))
        elif item.path.parent.name == "envs":
            item.add_marker(pytest.mark.xdist_group("envs"))
        elif item.path.parent.name == "web" and {"contest", "course"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("web"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Builds go to a folder of this run, shared by its workers, and not to the user's cache."""
    base = tmp_path_factory.getbasetemp()
    os.environ["ARENA_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    os.environ.pop("ARENA_TOKEN", None)


@pytest.fixture(scope="session", autouse=True)
def watcher(request, tmp_path_factory):
    if request.config.getoption("portable"):
        os.environ.update(portable.environment(tmp_path_factory.mktemp("portable"), (), ()))
        reactor._EpollReactor = reactor.Reactor


@pytest.fixture
def boxed():
    if problem := sandbox.offer().problem:
        missing(problem)


@pytest.fixture
def whist(monkeypatch):
    """A game unlike Hearts, which this process knows for the length of the test."""
    monkeypatch.setitem(RULE_SETS, WHIST.name, WHIST)
    return WHIST


@pytest.fixture
def serve(tmp_path):
    """`serve(*flags, web=False)` starts a server with a database of its own, and stops it after the test."""
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(Server(tempfile.mkdtemp(dir=tmp_path), *flags, **options))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server with default settings that many tests share. Use `against=` or a table name of your own."""
    with Server(tmp_path_factory.mktemp("server")) as shared:
        yield shared


@pytest.fixture
def bubblewrapped():
    """For a test that needs bubblewrap itself, which may be installed and yet not be allowed to work."""
    if sandbox.offer().kind != "bubblewrap":
        missing("bubblewrap is not the sandbox here")
