"""Walks every address as each kind of person. An address that states no rule fails."""

import pytest
from django.db import transaction
from django.test import Client

from legalindex.accounts.models import Role
from legalindex.administration.accounts import issue_token
from legalindex.api.access import Call, IndexView
from legalindex.topics.models import Membership
from legalindex.web.access import Rule
from tests.addresses import fill, routes
from tests.library import FILED, TOPICS, UNFILED, decide, make_index, make_user, run_jobs, unit

# It stands in the private index's topics, titles and text, and must reach nobody outside it.
SECRET = "Confidential"
WORDS = {"slug": "environment", "codes": "chimneys", "articles": "art-1", "topics": "air", "people": "someone"}
# Whatever a view says of itself, these parts of the site need at least this.
FLOORS = {"/admin/": Role.ADMIN, "/manage/": Role.ADMIN, "/tree/": Role.ADMIN, "/review/": Role.EXPERT}


def rule_of(view, method):
    if hasattr(view, "rule"):
        return view.rule
    call = getattr(view, "cls", object)
    if issubclass(call, Call):
        role = call.role if method == "get" else max(call.role, call.writing_role)
        tokenless = "AllowAny" in str(call.permission_classes)
        return Rule(role, in_index=issubclass(call, IndexView), signed_in=role > Role.VISITOR or not tokenless)
    return None


def methods_of(view):
    call = getattr(view, "cls", None)
    return [method for method in ("get", "post", "put", "patch", "delete") if hasattr(call, method)] or ["get", "post"]


def test_every_address_states_its_rule():
    assert [route for route, view in routes() if rule_of(view, "get") is None] == []
    for route, view in routes():
        rule = rule_of(view, "get")
        assert all(rule.role >= role for part, role in FLOORS.items() if part in f"/{route}"), route
        assert rule.in_index == ("indexes/<slug:slug>" in route), route


@pytest.mark.parametrize("person", ["visitor", "reader", "expert of another index", "expert", "admin"])
def test_each_address_keeps_its_rule(db, person):
    draft = UNFILED | {"title": f"{SECRET} Act"}
    draft["provisions"] = [part | {"text": f"{SECRET} {part['text']}"} for part in UNFILED["provisions"]]
    index = make_index(topics=TOPICS.replace(",Air,", f",{SECRET} air,"), codes=[FILED, draft])
    decide(unit(index, "chimneys", 1), make_user(name="someone"), "air")
    assert not run_jobs()
    role = Role.VISITOR if " " in person else Role[person.upper()]
    user = None if person == "visitor" else make_user(role)
    if person == "expert of another index":
        Membership.objects.create(index=make_index("other", codes=[FILED]), user=user, role=Role.EXPERT)
    client = Client(headers={"Authorization": f"Token {issue_token(user=user)}"} if user else {})
    if user:
        client.force_login(user)

    for route, view in routes():
        for method in methods_of(view):
            rule, address = rule_of(view, method), fill(route, WORDS)
            if route == "sign-out/":
                continue
            with transaction.atomic():
                answer = getattr(client, method)(address, query_params={"q": "chimney"})
                content = answer.getvalue()
                transaction.set_rollback(True)
            needed = max(rule.role, Role.READER if rule.in_index else Role.VISITOR)
            to_sign_in = answer.status_code == 401 or answer.get("Location", "").startswith("/sign-in/?next=")
            where = f"{method} {address} gave {answer.status_code}"
            if role < needed or (rule.signed_in and not user):
                assert answer.status_code in (403, 404) if user else to_sign_in, where
            else:
                assert answer.status_code < 500 and not (user and to_sign_in), where
            assert role >= Role.READER or SECRET.encode() not in content, where
