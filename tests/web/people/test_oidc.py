import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from joserfc import jwt
from joserfc.jwk import ECKey

from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user
from legalindex.administration.invitations import issue_password_link
from tests.web.people.test_people import PASSWORD

KEY, STRANGERS_KEY = (ECKey.generate_key("P-256", {"kid": "1"}) for _ in range(2))
VERIFIED = {"email": "invited@index.example", "email_verified": True}


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        if self.path == "/userinfo":
            self.answer(self.server.userinfo)
            return
        self.answer(
            {"keys": [KEY.as_dict(private=False)]}
            if self.path == "/keys"
            else {
                "issuer": issuer,
                "authorization_endpoint": f"{issuer}/authorize",
                "token_endpoint": f"{issuer}/token",
                "userinfo_endpoint": f"{issuer}/userinfo",
                "jwks_uri": f"{issuer}/keys",
                "id_token_signing_alg_values_supported": ["ES256"],
            }
        )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer({"access_token": "a", "token_type": "Bearer", "id_token": self.server.id_token})

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def sign_in(db, client, settings):
    add_user(name="invited", role=Role.EXPERT, email="invited@index.example")
    with HTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
        settings.OIDC_ISSUER = provider.issuer = f"http://127.0.0.1:{provider.server_port}"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "legalindex", "secret"

        def through_provider(key=KEY, state=None, start="/sign-in/", userinfo=None, **changes):
            asked = dict(parse_qsl(urlsplit(client.get(f"{start}organisation/").url).query))
            claims = {"iss": provider.issuer, "aud": "legalindex", "sub": "42", "nonce": asked["nonce"]}
            claims |= {"iat": int(time.time()), "exp": int(time.time()) + 60}
            claims |= {"email": "Invited@index.example", "email_verified": True}
            claims = {name: value for name, value in (claims | changes).items() if value is not None}
            provider.id_token = jwt.encode({"alg": "ES256", "kid": "1"}, claims, key)
            provider.userinfo = {"sub": claims["sub"]} | (userinfo or {})
            client.get("/sign-in/organisation/back/", {"code": "c", "state": state or asked["state"]})
            signed_in = "_auth_user_id" in client.session
            client.logout()
            return signed_in

        yield through_provider
        provider.shutdown()


def test_an_invited_person_is_known_by_address_and_then_by_id(sign_in):
    assert sign_in()
    assert sign_in(email="renamed@index.example")
    assert not sign_in(sub="someone-who-took-the-address")


@pytest.mark.parametrize(
    "fault",
    [
        {"email": "stranger@index.example"},
        {"email_verified": False},
        {"email_verified": None},
        {"userinfo": VERIFIED | {"sub": "another"}, "email": None, "email_verified": None},
        {"start": "/password/no-invitation/"},
        {"aud": "another-site"},
        {"iss": "https://another.example"},
        {"nonce": "replayed"},
        {"exp": 1},
        {"state": "forged"},
        {"key": STRANGERS_KEY},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_nobody_else_gets_in(sign_in, fault):
    assert not sign_in(**fault)


def test_the_address_may_come_from_the_userinfo_endpoint(sign_in):
    assert sign_in(email=None, email_verified=None, userinfo=VERIFIED)


def test_an_invitation_binds_an_account_whose_address_is_not_verified(sign_in):
    link = issue_password_link(user=User.objects.get(), by=None)
    assert sign_in(start=link, email_verified=None) and sign_in(email_verified=None)
    assert not sign_in(start=link, sub="another", email_verified=None)
    other = issue_password_link(user=add_user(name="other", role=Role.ADMIN), by=None)
    assert not sign_in(start=other)


def test_choosing_a_password_shuts_out_whoever_bound_an_earlier_link(sign_in):
    assert sign_in(start=issue_password_link(user=User.objects.get(), by=None), email_verified=None)
    Client().post(issue_password_link(user=User.objects.get(), by=None), PASSWORD)
    assert not sign_in(email_verified=None)


def test_binding_an_account_shuts_out_whoever_used_an_earlier_link(sign_in):
    stranger = Client()
    stranger.post(issue_password_link(user=User.objects.get(), by=None), PASSWORD)
    assert stranger.get("/account/tokens/").status_code == 200
    assert sign_in(start=issue_password_link(user=User.objects.get(), by=None), email_verified=None)
    assert stranger.get("/account/tokens/").status_code == 302
    assert not User.objects.get().check_password(PASSWORD["password"])
