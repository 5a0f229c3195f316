import atexit
import os
import shutil
import tempfile

# Never the user's own data folder.
os.environ["LEGALINDEX_DATA"] = _data = tempfile.mkdtemp(prefix="legalindex-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
# Playwright's synchronous API runs an event loop in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from legalindex.settings import *  # noqa: E402, F403
from legalindex.settings import DATA, DATABASES, MIDDLEWARE  # noqa: E402

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
if _database["ENGINE"].endswith("sqlite3"):
    # A file, so that threads share it as processes do.
    _database["TEST"] = {"NAME": str(DATA / "test.sqlite3")}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    _database["TEST"] = {"NAME": f"test_legalindex_{os.getpid()}"}
# Only the sites that tests start as processes use the broker in the environment.
CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests call faster than any client may, so the API counts no calls unless a test gives it a cache to count in.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
# For the same reason, and because a cached page has no `context`, only tests/web/test_visitors.py and the sites that
# tests start as processes limit visitors.
MIDDLEWARE = [name for name in MIDDLEWARE if name != "legalindex.web.visitors.Visitors"]
