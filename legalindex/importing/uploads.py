"""An upload is read by the worker, waits for an admin to confirm it, and is then imported by the worker."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.accounts.models import Role, User, site_role
from legalindex.formats import limits
from legalindex.formats.batch import Batch, read_batch
from legalindex.formats.codes import read_pasted, read_table
from legalindex.formats.filings import read_filings
from legalindex.formats.layouts import Layout
from legalindex.formats.parsed import FormatError, ParsedCode, ParsedTopic, ParsedTree
from legalindex.formats.tables import first_rows
from legalindex.formats.trees import read_tree
from legalindex.formats.unpacking import storable
from legalindex.importing.codes import CodeImport, LargeRepeal, order_warning
from legalindex.importing.drafts import code_in, drafts_of, lock_upload, refresh_summaries
from legalindex.importing.models import Draft, Upload
from legalindex.importing.records import Outcome, refusing_bad_files
from legalindex.importing.sheets import FilingImport
from legalindex.importing.trees import import_topics
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Content
from legalindex.legislation.services import changing_library
from legalindex.topics.access import indexes_open_to
from legalindex.topics.changes import Differences, differences, tree_after
from legalindex.topics.loading import Loading, plan_loading
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

READ = JobKind("read-upload", gettext_lazy("Reading an upload"))
IMPORT = JobKind("import-upload", gettext_lazy("Importing an upload"))
EXPIRE = JobKind("expire-upload", gettext_lazy("Removing an old upload"))
KEPT = timedelta(days=14)


def uploads_open_to(user: User) -> QuerySet[Upload]:
    """A preview compares with codes that only its maker may be allowed to read, so it is theirs and the site's."""
    uploads = Upload.objects.select_related("job", "created_by").order_by("-pk")
    if site_role(user) == Role.ADMIN:
        return uploads
    return uploads.filter(created_by=user, index__in=indexes_open_to(user, Role.ADMIN))


def start_upload(
    *,
    content: str,
    index: Index | None,
    by: User,
    files: Sequence[File] = (),
    text: str = "",
    title: str = "",
    language: str = "",
    encoding: str = "",
) -> Upload:
    """Files, or pasted `text` with its `title`."""
    if bool(files) == bool(text.strip()):
        raise ValidationError(_("Choose a file, or paste a text, but not both."))
    if content != Content.CODES and (index is None or len(files) > 1):
        raise ValidationError(_("Topics and filings go into an index, one file at a time."))
    if sum(file.size for file in files) > limits.MAX_FILE_BYTES:
        megabytes = limits.MAX_FILE_BYTES // limits.MEGABYTE
        raise ValidationError(_("An upload can be %d MB at most. Send the files in several goes.") % megabytes)
    names = [storable(file.name or "") for file in files]
    name = ", ".join(names[:5]) + ", …" * (len(names) > 5) if files else title or _("Pasted text")
    upload = Upload(content=content, name=name, index_id=index.pk if index else None, language=language, created_by=by)
    upload.file_names, upload.encoding = names, encoding if files else ""
    # Pasted text has no file name. Its title follows it, as a second file.
    for number, file in enumerate(files or [ContentFile(part.encode(errors="replace")) for part in (text, title)]):
        default_storage.save(_stored(upload, number), file)
    with transaction.atomic():
        upload.save()
        upload.job = request_job(READ, by=by, upload_id=upload.pk, index_id=upload.index_id)
        upload.save(update_fields=["job"])
        request_job(EXPIRE, due_at=timezone.now() + KEPT, upload_id=upload.pk)
    return upload


def hold_codes(
    *,
    codes: Sequence[ParsedCode],
    name: str,
    index: Index | None = None,
    by: User | None = None,
    excerpts_only: bool = False,
) -> Upload:
    """Put codes before the admins as an upload that waits for confirmation, for as long as that takes."""
    upload = Upload(content=Content.CODES, name=name, index_id=index.pk if index else None, created_by=by)
    upload.state, upload.excerpts_only = Upload.State.READY, excerpts_only
    drafts = list(drafts_of(upload, codes))
    with transaction.atomic():
        upload.save()
        Draft.objects.bulk_create(drafts, batch_size=20)
    return upload


@READ.handler
def read_upload(progress: Progress, *, upload_id: int, index_id: int | None) -> Result:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        return None
    if upload.state == Upload.State.READING:
        faults: list[str] = []
        try:
            faults = _read(upload, progress)
        except FormatError as fault:
            faults = [str(fault)]
        except ValidationError as refusal:
            faults = refusal.messages
        Upload.objects.filter(pk=upload.pk, state=Upload.State.READING).update(state=Upload.State.READY, faults=faults)
    if upload.state == Upload.State.DONE:
        _remove_files(upload)
    return {"next": upload.get_absolute_url()}


@transaction.atomic
def confirm_upload(
    *, upload: Upload, by: User, repeals: bool = False, private: bool = True, accept_misreading: bool = False
) -> None:
    """Confirming twice imports once.

    `repeals` confirms editions that repeal much of their code. `private` keeps coming editions from visitors.
    `accept_misreading` imports codes that the self-check doubts.
    """
    lock_upload(upload)
    if upload.state == Upload.State.READING:
        raise ValidationError(_("This upload is still being read."))
    if not upload.awaits_confirmation:
        return
    summaries = list(importable(upload).values_list("summary", flat=True))
    if not summaries:
        raise ValidationError(_("There is nothing here that can be imported."))
    if not accept_misreading and (misread := [summary["place"] for summary in summaries if summary.get("misread")]):
        refusals = [_("%s was probably misread.") % place for place in misread]
        raise ValidationError([*refusals, _("Correct it, leave it out, or confirm that it is right as it is.")])
    if unordered := [order_warning(summary["title"]) for summary in summaries if summary.get("seems_earlier")]:
        raise ValidationError(unordered)
    if not repeals and (doubts := [summary["repeal"] for summary in summaries if summary.get("repeal")]):
        raise ValidationError([*doubts, _("If that is meant, confirm the repeals.")])
    upload.state = Upload.State.IMPORTING
    upload.job = request_job(
        IMPORT, by=by, upload_id=upload.pk, index_id=upload.index_id, user_id=by.pk, repeals=repeals, private=private
    )
    upload.save(update_fields=["state", "job"])


@IMPORT.handler
def import_upload(
    progress: Progress, *, upload_id: int, index_id: int | None, user_id: int, repeals: bool, private: bool
) -> Result:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        return None
    index, by = upload.index, User.objects.get(pk=user_id)
    if upload.state == Upload.State.IMPORTING and index and upload.content == Content.TOPICS:
        if parsed := _tree_in(upload):
            _once(upload, lambda name: import_topics(parsed=parsed, slug=index.slug, by=by, file_name=name))
    elif upload.state == Upload.State.IMPORTING:
        codes, matches = [], {}
        for position, draft in enumerate(importable(upload).iterator(20)):
            codes.append(code_in(draft))
            matches[position] = draft.matches
        try:
            with refusing_bad_files():
                prepared = CodeImport(
                    codes,
                    index=index,
                    by=by,
                    confirmed=repeals,
                    matches=matches,
                    excerpts_only=upload.excerpts_only,
                    # The confirmation has asked about that.
                    accept_misreading=True,
                    progress=progress,
                )
                with prepared.writing_ahead(upload.name):
                    _once(upload, partial(prepared.carry_out, private=private))
        except ValidationError as refusal:
            # The library has changed since the preview was made, or one edition in the upload repeals much of another.
            refresh_summaries(upload)
            if isinstance(refusal.__cause__, LargeRepeal) and (first := importable(upload).defer("content").first()):
                first.summary["repeal"] = first.summary.get("repeal") or str(refusal.__cause__)
                upload.drafts.filter(pk=first.pk).update(summary=first.summary)
            raise
    if upload.state == Upload.State.DONE:
        _remove_files(upload)
    return {"messages": upload.messages[:20], "next": upload.get_absolute_url()}


def discard_upload(*, upload: Upload) -> None:
    with changing_library():
        # Locked before its drafts are deleted, so that they cannot vanish under a correction.
        if locked := Upload.objects.select_for_update().filter(pk=upload.pk).first():
            locked.delete()
    _remove_files(upload)


@EXPIRE.handler
def expire_upload(progress: Progress, *, upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id).first():
        discard_upload(upload=upload)


def importable(upload: Upload) -> QuerySet[Draft]:
    return upload.drafts.filter(left_out=False).exclude(summary__has_key="problem").order_by("position")


def tree_preview(upload: Upload, index: Index) -> tuple[ParsedTree, Loading, Differences] | None:
    """None if there is no tree to preview: it could not be read, or has just been imported or discarded."""
    if (parsed := _tree_in(upload)) is None:
        return None
    tree = tree_of(index)
    loading = plan_loading(tree, parsed)
    return parsed, loading, differences(tree, loading.change)


def unconfirmed_uploads(user: User) -> list[Upload]:
    uploads = uploads_open_to(user).filter(state__in=[Upload.State.READY, Upload.State.IMPORTING])
    return [upload for upload in uploads if upload.awaits_confirmation]


def state_has_changed(upload: Upload) -> bool:
    """Whether the upload has moved on, or been discarded, since it was read from the database."""
    return not Upload.objects.filter(pk=upload.pk, state=upload.state).exists()


def _read(upload: Upload, progress: Progress) -> list[str]:
    """Returns a message for each file that could not be read."""
    contents = []
    for number in range(len(upload.file_names) or 2):
        if not default_storage.exists(_stored(upload, number)):
            raise FormatError(_("%s is no longer kept here. Upload it again.") % upload.name)
        with default_storage.open(_stored(upload, number)) as file:
            contents.append(file.read())
    index, name = upload.index, upload.name
    upload.drafts.all().delete()
    encoding, layout = upload.encoding, Layout(upload.content, **upload.table) if upload.table else None
    if len(upload.file_names) == 1:
        Upload.objects.filter(pk=upload.pk).update(sheets=first_rows(contents[0], name, encoding))
    if index and upload.content == Content.FILINGS:
        rows = read_filings(contents[0], name, encoding=encoding, layout=layout)
        filings = FilingImport(rows, index=index, by=upload.created_by, progress=progress)
        _once(upload, filings.carry_out)
        return []
    if index and upload.content == Content.TOPICS:
        parsed = read_tree(contents[0], name, language=upload.language, encoding=encoding, layout=layout)
        tree_after(tree_of(index), plan_loading(tree_of(index), parsed).change)
        upload.drafts.create(position=0, content=asdict(parsed), summary={"topics": len(parsed.topics)})
        return []
    if layout:
        batch = Batch(read_table(contents[0], name, layout, language=upload.language, encoding=encoding))
    elif upload.file_names:
        files = list(zip(upload.file_names, contents, strict=True))
        batch = read_batch(
            files, language=upload.language, encoding=encoding, progress=lambda done, of: progress(0.7 * done / of)
        )
    else:
        batch = read_pasted(contents[0].decode(), title=contents[1].decode(), language=upload.language)
    undivided = {storable(fault): code for fault, code in batch.undivided.items()}
    divided = set(undivided)
    for draft in drafts_of(upload, batch.codes, undivided):
        divided.discard(draft.content.get("fault"))
        progress(0.7 + 0.3 * draft.position / (len(batch.codes) + len(batch.undivided)))
        draft.save()
    return [fault for fault in map(storable, batch.failures) if fault not in divided]


def _once(upload: Upload, carry_out: Callable[[str], Outcome]) -> None:
    """The upload is marked done in the import's own transaction, so a job that runs again finds nothing to do."""
    with changing_library():
        if not Upload.objects.select_for_update().filter(pk=upload.pk, state=upload.state).values_list("pk"):
            return
        divided = upload.drafts.exclude(summary__has_key="undivided").values_list("summary", flat=True)
        left_out = [*upload.faults, *filter(None, (summary.get("problem") for summary in divided))]
        outcome = carry_out(upload.name)
        upload.messages = [*outcome.messages, *(_("Left out: %s") % fault for fault in left_out)]
        upload.state, upload.source = Upload.State.DONE, outcome.source
        upload.save(update_fields=["state", "source", "messages"])
        if outcome.source:
            outcome.source.messages = upload.messages
            outcome.source.save(update_fields=["messages"])
        upload.drafts.all().only("pk").delete()


def _tree_in(upload: Upload) -> ParsedTree | None:
    if (content := upload.drafts.values_list("content", flat=True).first()) is None:
        return None
    return ParsedTree(**content | {"topics": [ParsedTopic(**topic) for topic in content["topics"]]})


def _stored(upload: Upload, number: int) -> str:
    return f"uploads/{upload.folder.hex}-{number}"


def _remove_files(upload: Upload) -> None:
    for number in range(len(upload.file_names) or 2):
        default_storage.delete(_stored(upload, number))
