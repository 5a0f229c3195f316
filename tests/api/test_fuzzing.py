"""Schemathesis sends every call what its schema allows, and what it does not."""

import os

import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import given, settings

from legalindex.administration.accounts import issue_token
from legalindex.api.schema import openapi_schema
from tests.library import run_jobs

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))
# Without real ids, nearly every call would end at a 404.
KNOWN = {"slug": "environment", "code": "chimneys", "article": "art-1"}


def test_no_call_gives_a_server_error(index, admin):
    assert not run_jobs()
    schema = schemathesis.openapi.from_dict(openapi_schema())
    schema.app = get_wsgi_application()
    headers, statuses = {"Authorization": f"Token {issue_token(user=admin)}"}, set()

    def attempt(case):
        known = KNOWN | {"key": "air" if "/topics/" in case.path else "chimneys"}
        case.path_parameters = {name: known.get(name, value) for name, value in (case.path_parameters or {}).items()}
        with transaction.atomic():
            answer = case.call(headers=headers, base_url="http://localhost")
            transaction.set_rollback(True)
        assert answer.status_code < 500, f"{case.method} {case.formatted_path} {case.query} {case.body}"
        statuses.add(answer.status_code)

    # As Django's own test client does, so that a request leaves the test's transaction open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        for operation in schema.get_all_operations():
            modes = list(schemathesis.GenerationMode) if EXAMPLES > 2 else [schemathesis.GenerationMode.POSITIVE]
            cases = [operation.ok().as_strategy(generation_mode=mode) for mode in modes]
            settings(max_examples=EXAMPLES)(given(cases[0] | cases[-1])(attempt))()
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
    assert {200, 400} <= statuses
