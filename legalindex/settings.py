"""Everything comes from the environment, and the defaults are safe on a laptop."""

import json
import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import platformdirs
from filelock import FileLock

PACKAGE = Path(__file__).parent
# The wheel holds templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA = Path(os.environ.get("LEGALINDEX_DATA") or platformdirs.user_data_dir("legalindex")).expanduser().resolve()
DATA.mkdir(mode=0o700, parents=True, exist_ok=True)


def _generated_secret_key() -> str:
    file = DATA / "secret-key"
    with FileLock(DATA / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


SECRET_KEY = os.environ.get("LEGALINDEX_SECRET_KEY") or _generated_secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

# The address that people use, where the site is served to other computers.
SITE_URL = os.environ.get("LEGALINDEX_URL", "").rstrip("/")
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# How many proxies of your own stand in front, and so how much of X-Forwarded-For can be believed.
PROXIES = int(os.environ.get("LEGALINDEX_PROXIES", SITE_URL.startswith("https:")))

# A whole code is filed in one form, and a batch has many files.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 25_000_000
MAX_UPLOAD_BYTES = 220_000_000

INSTALLED_APPS = [
    "legalindex",
    "legalindex.accounts",
    "legalindex.topics",
    "legalindex.audit",
    "legalindex.jobs",
    "legalindex.legislation",
    "legalindex.indexing",
    "legalindex.learning",
    "legalindex.search",
    "legalindex.judgments",
    "legalindex.publishing",
    "legalindex.importing",
    "legalindex.importing.fetching",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "legalindex.web.middleware.safe_headers",
    "legalindex.web.middleware.Refusals",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "legalindex.web.visitors.Visitors",
    "legalindex.web.reader.visiting.as_visitor_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "legalindex.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "legalindex.web.tags",
                "legalindex.web.crawlers.metadata",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "legalindex.web.forms.Renderer"

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    if (url := os.environ.get("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "legalindex.sqlite3", "CONN_MAX_AGE": None}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction takes the write lock at its start, so it waits its turn instead of failing halfway.
        "transaction_mode": "IMMEDIATE",
        # Far longer than the largest import holds the lock, so that a decision waits for it rather than fails.
        "timeout": 900,
        # FULL, because an acknowledged decision must outlive a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # A cursor lives in a session, which PgBouncer's transaction mode does not keep.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = os.environ.get("LEGALINDEX_PGBOUNCER") == "1"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Of each web process. Each keeps a connection to the database, and PostgreSQL by default allows a hundred in all.
WEB_THREADS = 16 if DATABASES["default"]["ENGINE"].endswith("sqlite3") else 8
# The pages a second that each web process gives to one address that is not signed in.
VISITOR_RATE = float(os.environ.get("LEGALINDEX_VISITOR_RATE", 30))

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
OIDC_ISSUER = os.environ.get("LEGALINDEX_OIDC_ISSUER", "").rstrip("/")
OIDC_CLIENT_ID = os.environ.get("LEGALINDEX_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("LEGALINDEX_OIDC_CLIENT_SECRET", "")

_mail = urlsplit(os.environ.get("LEGALINDEX_MAIL_URL", ""))
# A link in a message needs the site's address, so mail is off without one.
SENDS_MAIL = bool(_mail.hostname and SITE_URL)
EMAIL_HOST = _mail.hostname or ""
EMAIL_USE_SSL, EMAIL_USE_TLS = _mail.scheme == "smtps", _mail.scheme == "submission"
EMAIL_PORT = _mail.port or {"smtps": 465, "submission": 587}.get(_mail.scheme, 25)
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("LEGALINDEX_MAIL_FROM", f"legalindex@{urlsplit(SITE_URL).hostname}")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("nl", "Nederlands"), ("it", "Italiano")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = SITE_URL.startswith("https:")
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "legalindex.locale"
TIME_ZONE = os.environ.get("LEGALINDEX_TIME_ZONE", "UTC")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA / "files"
STORAGES = {
    # Models, uploads and backups. Several machines need one that they share.
    "default": json.loads(os.environ.get("LEGALINDEX_STORAGE", "null"))
    or {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Without a broker, each worker that `serve` starts keeps its messages in its own memory.
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "memory://"
BROKER_KEY_PREFIX = os.environ.get("LEGALINDEX_BROKER_PREFIX", "legalindex:")

# A hub name, a folder or "default". It turns the semantic stage on for every index that does not turn it off.
SEMANTIC_MODEL = os.environ.get("LEGALINDEX_SEMANTIC_MODEL", "")
# The models in their 8-bit form, which is made again if it is deleted.
SEMANTIC_GRAPHS = DATA / "semantic"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["legalindex.api.tokens.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "legalindex.api.description.Operation",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "1000/second"},
    "NUM_PROXIES": PROXIES,
    "EXCEPTION_HANDLER": "legalindex.api.errors.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "legalindex",
    "VERSION": "1",
    "ENUM_NAME_OVERRIDES": {"MethodEnum": "classifier.choices.METHODS"},
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/(indexes/[^/]+/)?",
}

_JSON_LOG = os.environ.get("LEGALINDEX_LOG") == "json"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {"()": "pythonjsonlogger.json.JsonFormatter", "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json" if _JSON_LOG else "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A line for each request and job, which only a server's log wants.
        "legalindex": {"level": "INFO" if _JSON_LOG else "WARNING"},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # It warns that the in-memory broker has no host.
        "kombu.connection": {"level": "ERROR"},
    },
}
