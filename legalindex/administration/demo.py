"""A small fictional library to try the product on."""

import datetime
from dataclasses import replace
from importlib.resources import files
from typing import Any

import yaml
from django.db import transaction

from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user
from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.formats.trees import read_tree
from legalindex.importing.codes import import_codes
from legalindex.importing.trees import import_topics
from legalindex.topics.models import Index
from legalindex.topics.services import create_index

SLUG = "demo"
DESCRIPTION = (
    "A demonstration. These acts and their amendments are fictional, and the topics that they came with are "
    "model-labelled: no legal expert chose them."
)


@transaction.atomic
def load_demo() -> None:
    if Index.objects.filter(slug=SLUG).exists():
        return
    content = files("legalindex") / "demo"
    index = create_index(slug=SLUG, title="Environmental law (fictional)", description=DESCRIPTION)
    import_topics(parsed=read_tree((content / "topics.csv").read_bytes(), "topics.csv"), slug=SLUG)
    index.refresh_from_db()
    codes = read_codes((content / "codes.jsonl").read_bytes(), "codes.jsonl")
    import_codes(codes=codes, file_name="Demonstration", index=index)
    latest = {code.key: code for code in codes}
    for amendments in yaml.safe_load((content / "amendments.yaml").read_bytes()):
        editions = [_amended(latest[key], amendments["date"], changes) for key, changes in amendments["acts"].items()]
        import_codes(codes=editions, file_name=amendments["title"], index=index)
        latest |= {edition.key: edition for edition in editions}


def _amended(code: ParsedCode, day: datetime.date, changes: dict[str, Any]) -> ParsedCode:
    """Without topics, so that new and reworded articles come to the desk."""
    provisions = []
    for provision in code.provisions:
        change = changes.get(provision.key, {})
        text = provision.text.replace(*change["replace"]) if "replace" in change else provision.text
        if not change.get("repeal"):
            provisions.append(replace(provision, text=text, topics=None))
        if inserted := change.get("insert after"):
            provisions.append(Provision(path=provision.path, **inserted))
    return replace(code, date=day, provisions=provisions)


def demo_admin() -> User:
    return User.objects.filter(username=SLUG).first() or add_user(name=SLUG, role=Role.ADMIN)
