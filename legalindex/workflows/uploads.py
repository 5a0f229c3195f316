"""An uploaded file waits in storage until a worker imports it."""

import uuid

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import User
from legalindex.formats.codes import read_codes
from legalindex.formats.trees import read_tree
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.topics.models import Index
from legalindex.workflows.imports import import_codes, import_topics, refusing_bad_files

IMPORT_CODES = JobKind("import-codes", _("Importing legislation"))
IMPORT_TOPICS = JobKind("import-topics", _("Importing topics"))


def request_import(*, kind: JobKind, file: UploadedFile, index: Index, by: User) -> Job:
    stored = default_storage.save(f"uploads/{uuid.uuid4().hex}", file)
    return request_job(kind, by=by, stored=stored, name=file.name, index_id=index.pk, user_id=by.pk)


@IMPORT_CODES.handler
def import_uploaded_codes(progress: Progress, *, stored: str, name: str, index_id: int, user_id: int) -> Result:
    index, by = Index.objects.get(pk=index_id), User.objects.get(pk=user_id)
    with refusing_bad_files(), default_storage.open(stored) as file:
        codes = read_codes(file.read(), name)
        messages = import_codes(codes=codes, file_name=name, index=index, by=by, progress=progress).messages
    return {"messages": messages, "next": index.get_absolute_url()}


@IMPORT_TOPICS.handler
def import_uploaded_topics(progress: Progress, *, stored: str, name: str, index_id: int, user_id: int) -> Result:
    index, by = Index.objects.get(pk=index_id), User.objects.get(pk=user_id)
    with refusing_bad_files(), default_storage.open(stored) as file:
        messages = import_topics(parsed=read_tree(file.read(), name), slug=index.slug, by=by).messages
    return {"messages": messages, "next": index.get_absolute_url()}
