import pytest
from django.db import connection

from tests.web.accessibility.inspection import Inspector


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core idles while it finishes."""
    items.sort(key=lambda item: item.path.name != "test_every_page.py")


def pytest_runtest_setup():
    if connection.vendor != "sqlite":
        pytest.skip("pages look the same on either database")


@pytest.fixture
def inspector(live_server):
    return Inspector(live_server.url)
