"""An upload can be imported or discarded between any two reads of a request."""

from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from legalindex.importing import uploads
from legalindex.importing.models import Upload
from tests.library import TOPICS, article, code, jsonl

FILES = {"topics": TOPICS + "noise,media,Noise,\n", "codes": jsonl(code("zoos", [article(1, "Zebras.")])).decode()}


def imported(upload):
    upload.drafts.all().delete()
    Upload.objects.filter(pk=upload.pk).update(state=Upload.State.DONE)


def discarded(upload):
    Upload.objects.filter(pk=upload.pk).delete()


class Interruption:
    """Does `happen` just before the nth query about uploads, unless the request has locked the upload by then."""

    def __init__(self, happen, nth):
        self.happen, self.left, self.depth = happen, nth, len(connection.atomic_blocks)
        self.locked = False

    def __call__(self, execute, sql, *more):
        if "importing_upload" in sql or "importing_draft" in sql:
            self.left -= 1
            locked, self.locked = self.locked, len(connection.atomic_blocks) > self.depth
            if self.left == 0 and not (locked and self.locked):
                self.happen()
        return execute(sql, *more)


@pytest.mark.parametrize("happen", [imported, discarded])
@pytest.mark.parametrize(
    ("content", "method", "address"),
    [
        ("topics", "get", "/api/uploads/{id}/"),
        ("topics", "get", "{page}"),
        ("topics", "post", "/api/uploads/{id}/confirm/"),
        ("codes", "get", "{page}"),
        ("codes", "patch", "/api/uploads/{id}/codes/0/"),
    ],
)
def test_no_request_fails_when_the_drafts_vanish(index, admin, api_of, client_of, happen, content, method, address):
    file = SimpleUploadedFile("topics.csv" if content == "topics" else "codes.jsonl", FILES[content].encode())
    upload = uploads.start_upload(content=content, index=index, by=admin, files=[file])
    uploads.read_upload(lambda share: None, upload_id=upload.pk, index_id=index.pk)
    ask = getattr((api_of if address.startswith("/api") else client_of)(admin), method)
    for nth in count(1):
        with transaction.atomic():
            with connection.execute_wrapper(interruption := Interruption(lambda: happen(upload), nth)):
                status = ask(address.format(id=upload.pk, page=upload.get_absolute_url())).status_code
            transaction.set_rollback(True)
        assert status < 500
        if interruption.left > 0:
            assert status in (200, 202) and nth > 2
            break
