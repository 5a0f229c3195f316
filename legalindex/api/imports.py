"""Uploads with their previews, imports with their open rows and reversals, and repeals."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexAdminView, SignedInView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, NoContent, Ok, Page
from legalindex.formats.encodings import ENCODINGS
from legalindex.formats.limits import MAX_KEY_LENGTH
from legalindex.importing import drafts, open_rows, reversals, sheets, uploads
from legalindex.importing.editions import set_repeal
from legalindex.importing.models import Draft, OpenRow, Upload
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Content, Import


def optional_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, **options)


def encoding_choice() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        ["", *ENCODINGS], required=False, help_text="Of text files. By default it is guessed."
    )


class NewUpload(serializers.Serializer):
    content = serializers.ChoiceField(Content.choices, default=Content.CODES)
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), required=False)
    text = optional_text(trim_whitespace=False, help_text="Instead of files.")
    title = optional_text(max_length=2000)
    language = serializers.RegexField("^[A-Za-z]{2,3}$", required=False, allow_blank=True)
    encoding = encoding_choice()


class UploadState(serializers.ModelSerializer):
    state = serializers.CharField(help_text="reading, ready, importing or done")
    job = JobState(allow_null=True)
    imported = serializers.IntegerField(source="source_id", allow_null=True, help_text="The id of its import.")

    class Meta:
        model = Upload
        fields = ["id", "content", "name", "state", "faults", "messages", "job", "imported", "created_at"]


class UploadPreview(UploadState):
    preview = serializers.SerializerMethodField(help_text="A summary of each code, or what a tree would change.")

    class Meta(UploadState.Meta):
        fields = [*UploadState.Meta.fields, "preview"]

    def get_preview(self, upload: Upload) -> list[dict[str, Any]]:
        if upload.content == Content.TOPICS and (index := upload.index):
            if (preview := uploads.tree_preview(upload, index)) is None:
                return []
            _tree, _loading, differences = preview
            return [{"id": key, **change} for key, change in differences.items()]
        found = upload.drafts.order_by("position").values("position", "left_out", "summary")
        return [{"position": row["position"], "left_out": row["left_out"], **row["summary"]} for row in found]


class UploadConfirmation(serializers.Serializer):
    repeals = serializers.BooleanField(default=False, help_text="Accept editions that repeal much of their code.")
    accept_misreading = serializers.BooleanField(
        default=False, help_text="Import codes whose preview lists signs that they were misread."
    )
    private = serializers.BooleanField(
        default=True, help_text="False shows visitors the editions that are not yet in force."
    )


class DraftDetails(serializers.Serializer):
    id = serializers.CharField(source="key", required=False, max_length=MAX_KEY_LENGTH)
    title = serializers.CharField(required=False, max_length=5000)
    language = optional_text(max_length=12)
    date = serializers.DateField(required=False, allow_null=True)
    newer = serializers.BooleanField(
        required=False,
        help_text="Whether it is newer than the library's text of unknown day, where that is `unordered`.",
    )
    left_out = serializers.BooleanField(required=False)


class DraftCorrection(serializers.Serializer):
    correction = serializers.ChoiceField(["join", "split", "match", "edit", "remove", "begin-like", "undo-all"])
    provision = serializers.CharField(default="", help_text="Its id. Not for begin-like and undo-all.")
    line = serializers.IntegerField(
        default=0,
        help_text="Counted from 0. split: where the new article starts. begin-like: one of the code's `lines`.",
    )
    number = serializers.CharField(required=False, max_length=100)
    heading = optional_text(max_length=2000)
    continues = serializers.CharField(default="", allow_blank=True, help_text="match: its id in the edition before.")


class DraftCode(serializers.Serializer):
    summary = serializers.DictField(help_text="Its `questions` are doubtful matches. A match correction answers one.")
    provisions = serializers.ListField(child=serializers.DictField())
    lines = serializers.ListField(child=serializers.CharField(), help_text="Of a file that does not mark its articles.")


class ImportRecord(serializers.ModelSerializer):
    class Meta:
        model = Import
        fields = ["id", "content", "file_name", "messages", "created_at", "reversed_at"]


class ImportFilter(serializers.Serializer):
    index = serializers.CharField(required=False, help_text="An index's slug.")


class ReversalPlan(serializers.Serializer):
    codes = serializers.ListField(child=serializers.CharField(), help_text="Removed from the library.")
    editions = serializers.ListField(child=serializers.CharField(), help_text="Codes that lose an edition.")
    memberships = serializers.ListField(child=serializers.CharField(), help_text="Codes that leave the index.")
    kept = serializers.ListField(child=serializers.CharField())
    filings = serializers.IntegerField()
    flags = serializers.IntegerField(help_text="Items that leave the inbox, since their articles go.")
    leaves_only = serializers.BooleanField(help_text="Whether filing under topics with subtopics is turned off again.")


class WaitingRow(serializers.ModelSerializer):
    class Meta:
        model = OpenRow
        fields = ["id", "cells", "problem", "conflict", "closed"]


class RowCorrection(serializers.Serializer):
    code, article, part, chapter, annex, topics = (optional_text() for _name in open_rows.CORRECTABLE)
    edition = optional_text(help_text="The id of the edition whose numbers the row uses.")
    alike = serializers.BooleanField(default=False, help_text="Correct rows with the same mistake too.")


class CodeRepeal(serializers.Serializer):
    code = serializers.CharField(trim_whitespace=False)
    on = serializers.DateField(allow_null=True, help_text="null takes a repeal back.")


class IndexUploads(IndexAdminView):
    parser_classes = [MultiPartParser, JSONParser]

    def post(self, request: Request, slug: str, body: Valid[NewUpload]) -> Accepted[UploadState]:
        """Send codes, a tree or filings. Once its state is "ready", confirm it; filings need no confirmation."""
        upload = uploads.start_upload(index=self.index, by=self.user, **body)
        return Accepted(UploadState(upload))


class AdminCall(SignedInView):
    """For the admins of the site or of an index. Each sees only the uploads and imports that they manage."""

    def upload(self, upload_id: int) -> Upload:
        return get_object_or_404(uploads.uploads_open_to(self.user), pk=upload_id)

    def imported(self, import_id: int) -> Import:
        return get_object_or_404(reversals.imports_open_to(self.user), pk=import_id)


class Uploads(AdminCall):
    writing_role = Role.ADMIN
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(operation_id="uploads_list")
    def get(self, request: Request) -> Page[UploadState]:
        """The uploads that you manage."""
        return self.paged(uploads.uploads_open_to(self.user), UploadState)

    def post(self, request: Request, body: Valid[NewUpload]) -> Accepted[UploadState]:
        """Send codes for the library alone."""
        upload = uploads.start_upload(index=None, by=self.user, **body)
        return Accepted(UploadState(upload))


class OneUpload(AdminCall):
    def get(self, request: Request, upload_id: int) -> Ok[UploadPreview]:
        """An upload's state and preview."""
        return Ok(UploadPreview(self.upload(upload_id)))

    def delete(self, request: Request, upload_id: int) -> NoContent:
        """Discard an upload."""
        uploads.discard_upload(upload=self.upload(upload_id))
        return NoContent()


class Confirm(AdminCall):
    @extend_schema(request=UploadConfirmation)
    def post(self, request: Request, upload_id: int) -> Accepted[UploadState]:
        """Import what the preview shows."""
        upload = self.upload(upload_id)
        uploads.confirm_upload(upload=upload, by=self.user, **self.valid(UploadConfirmation))
        return Accepted(UploadState(upload))


class OneDraft(AdminCall):
    def draft(self, upload_id: int, position: int) -> Draft:
        return get_object_or_404(self.upload(upload_id).drafts, position=position, upload__content=Content.CODES)

    def get(self, request: Request, upload_id: int, position: int) -> Ok[DraftCode]:
        """One code as it was read. In a new edition, each provision has its `fate` and the id that it `continues`."""
        draft = self.draft(upload_id, position)
        parsed = drafts.code_in(draft)
        plan = drafts.plan_of(draft, parsed, draft.upload.created_by)
        provisions = draft.content["provisions"]
        if plan and plan.base:
            for at, provision in enumerate(provisions):
                provision["fate"] = plan.fate(at)
                provision["continues"] = plan.earlier[at].key if at in plan.earlier else None
        lines = [line.text for line in parsed.source.lines] if parsed.source else []
        return Ok(DraftCode({"summary": draft.summary, "provisions": provisions, "lines": lines}))

    @extend_schema(request=DraftDetails)
    def patch(self, request: Request, upload_id: int, position: int) -> Ok[DraftCode]:
        """Correct the details of one act in a preview."""
        drafts.correct_details(draft=self.draft(upload_id, position), **self.valid(DraftDetails))
        return self.get(request, upload_id, position)

    @extend_schema(request=DraftCorrection)
    def post(self, request: Request, upload_id: int, position: int) -> Ok[DraftCode]:
        """Join, split, edit or remove a provision, say which article it continues, or show how articles begin."""
        draft, body = self.draft(upload_id, position), self.valid(DraftCorrection)
        if body["correction"] == "join":
            drafts.join_provision(draft=draft, key=body["provision"])
        elif body["correction"] == "split":
            labels = {name: body.get(name, "") for name in ("number", "heading")}
            drafts.split_provision(draft=draft, key=body["provision"], line=body["line"], **labels)
        elif body["correction"] == "edit":
            drafts.edit_provision(
                draft=draft, key=body["provision"], number=body.get("number"), heading=body.get("heading")
            )
        elif body["correction"] == "remove":
            drafts.remove_provision(draft=draft, key=body["provision"])
        elif body["correction"] in ("begin-like", "undo-all"):
            drafts.divide_like(draft=draft, line=body["line"] if body["correction"] == "begin-like" else None)
        else:
            drafts.correct_match(draft=draft, key=body["provision"], continues=body["continues"])
        return self.get(request, upload_id, position)


class Imports(AdminCall):
    def get(self, request: Request, query: Valid[ImportFilter]) -> Page[ImportRecord]:
        """The imports that you manage."""
        imports = reversals.imports_open_to(self.user)
        if slug := query.get("index"):
            imports = imports.filter(index__slug=slug)
        return self.paged(imports, ImportRecord)


class Reversal(AdminCall):
    def get(self, request: Request, import_id: int) -> Ok[ReversalPlan]:
        """What a reversal would remove, and which codes it would keep."""
        plan = reversals.plan_reversal(self.imported(import_id))
        answer = {
            "codes": [code.key for code in plan.codes],
            "editions": [edition.code.key for edition in plan.editions],
            "memberships": [membership.code.key for membership in plan.memberships],
            "kept": [code.key for code in plan.kept],
            "filings": plan.filings,
            "flags": plan.referrals().count(),
            "leaves_only": plan.leaves_only,
        }
        return Ok(ReversalPlan(answer))

    def post(self, request: Request, import_id: int) -> Accepted[JobState]:
        """Reverse an import. Reversing it again removes what had to be kept, once nothing needs that any more."""
        return job_answer(reversals.request_reversal(source=self.imported(import_id), by=self.user))


class Rows(AdminCall):
    def get(self, request: Request, import_id: int) -> Page[WaitingRow]:
        """Rows of filings that did not match, or that conflict with an expert's decision."""
        return self.paged(open_rows.waiting_rows().filter(source=self.imported(import_id)).order_by("pk"), WaitingRow)


class OneRow(AdminCall):
    @extend_schema(request=RowCorrection)
    def post(self, request: Request, import_id: int, row_id: int) -> Ok[WaitingRow]:
        """Correct a row, and file it."""
        row, body = get_object_or_404(self.imported(import_id).open_rows, pk=row_id), self.valid(RowCorrection)
        sheets.resolve_row(row=row, by=self.user, alike=body.pop("alike"), corrections=body)
        return Ok(WaitingRow(row))

    def delete(self, request: Request, import_id: int, row_id: int) -> NoContent:
        """Set aside a row of filings that could not be matched."""
        open_rows.set_aside(row=get_object_or_404(self.imported(import_id).open_rows, pk=row_id))
        return NoContent()


class Repeals(AdminCall):
    def post(self, request: Request, body: Valid[CodeRepeal]) -> Ok[CodeRepeal]:
        """Set the day on which a code is repealed."""
        set_repeal(code=get_object_or_404(codes_managed_by(self.user), key=body["code"]), on=body["on"], by=self.user)
        return Ok(CodeRepeal(body))


urlpatterns = [
    path("api/indexes/<slug:slug>/uploads/", IndexUploads.as_view()),
    path("api/uploads/", Uploads.as_view()),
    path("api/uploads/<int:upload_id>/", OneUpload.as_view()),
    path("api/uploads/<int:upload_id>/confirm/", Confirm.as_view()),
    path("api/uploads/<int:upload_id>/codes/<int:position>/", OneDraft.as_view()),
    path("api/imports/", Imports.as_view()),
    path("api/imports/<int:import_id>/reversal/", Reversal.as_view()),
    path("api/imports/<int:import_id>/rows/", Rows.as_view()),
    path("api/imports/<int:import_id>/rows/<int:row_id>/", OneRow.as_view()),
    path("api/repeals/", Repeals.as_view()),
]
