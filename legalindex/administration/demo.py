"""A small fictional library to try the product on."""

from importlib.resources import files

from django.db import transaction

from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user
from legalindex.formats.codes import read_codes
from legalindex.formats.trees import read_tree
from legalindex.importing.codes import import_codes
from legalindex.importing.trees import import_topics
from legalindex.topics.models import Index
from legalindex.topics.services import create_index

SLUG = "demo"
DESCRIPTION = (
    "A demonstration. These acts are fictional, and the topics that they came with are model-labelled: "
    "no legal expert chose them."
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


def demo_admin() -> User:
    return User.objects.filter(username=SLUG).first() or add_user(name=SLUG, role=Role.ADMIN)
