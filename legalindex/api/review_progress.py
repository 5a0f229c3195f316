"""Progress, live accuracy, a period's report, and the settings that steer the review."""

from dataclasses import asdict
from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexAdminView, IndexView, Valid
from legalindex.api.responses import Ok, Page
from legalindex.api.review_types import STAGES, code_named, key_field
from legalindex.indexing.models import ReviewSettings
from legalindex.indexing.quality.progress import backlog, codes_by_urgency, progress_of, report
from legalindex.indexing.quality.settings import (
    AUDIT_PERCENT,
    DOUBLE_PERCENT,
    PROVISIONAL_PERCENT,
    change_settings,
    withdraw_provisional,
)
from legalindex.indexing.quality.spot_checks import live_accuracy
from legalindex.legislation.models import Code


def _percent(bounds: tuple[int, int], **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=bounds[0], max_value=bounds[1], required=False, **options)


class ProgressOfCode(serializers.Serializer):
    code = serializers.CharField()
    decided = serializers.IntegerField()
    left = serializers.IntegerField()
    hard = serializers.IntegerField(help_text="Of those left, how many first suggestions are expected to be wrong.")
    minutes = serializers.IntegerField(allow_null=True, help_text="Work left at the team's recent pace, once known.")


class AuditedRate(serializers.Serializer):
    right = serializers.IntegerField()
    total = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(help_text="With `high`, the 95% Wilson interval.")
    high = serializers.FloatField()


class LiveAccuracy(serializers.Serializer):
    first = AuditedRate()
    first_three = AuditedRate()
    shortlist = AuditedRate()
    exact = AuditedRate()


class ReportPeriod(serializers.Serializer):
    first = serializers.DateField()
    last = serializers.DateField()


class WorkDone(serializers.Serializer):
    decisions = serializers.IntegerField()
    offered = serializers.IntegerField(help_text="Made with suggestions in sight.")
    accepted = serializers.IntegerField(help_text="Of those, the ones that kept exactly the ticks.")


class PeriodReport(serializers.Serializer):
    total = WorkDone()
    imported = serializers.IntegerField()
    backlog = serializers.DictField(child=serializers.IntegerField(), help_text="Today's units, by stage.")
    by_mode = serializers.DictField(child=WorkDone())
    by_code = serializers.DictField(child=WorkDone())
    by_person = serializers.DictField(child=WorkDone(), required=False, help_text="For admins only.")


class QualityChecks(serializers.Serializer):
    audit_percent = _percent(AUDIT_PERCENT)
    double_percent = _percent(DOUBLE_PERCENT)
    provisional_percent = _percent(PROVISIONAL_PERCENT, allow_null=True, help_text="Null turns it off.")
    provisional_threshold = serializers.FloatField(read_only=True, allow_null=True, help_text="Null while paused.")


class Withdrawal(serializers.Serializer):
    code = key_field(required=False, help_text="Without it, all are withdrawn and provisional filing is turned off.")


class Withdrawn(serializers.Serializer):
    count = serializers.IntegerField()


class Progress(IndexView):
    def get(self, request: Request, slug: str) -> Page[ProgressOfCode]:
        """Each code's progress and the work left, unfinished codes first."""
        return self.paged(codes_by_urgency(self.index), ProgressOfCode, self._progress)

    def _progress(self, codes: list[Code]) -> list[dict[str, Any]]:
        found = progress_of(self.index, [code.pk for code in codes])
        return [{"code": code.key} | asdict(found[code.pk]) for code in codes]


class Accuracy(IndexView):
    def get(self, request: Request, slug: str) -> Ok[LiveAccuracy]:
        """How often the suggestions were right in the desk's random spot checks."""
        return Ok(LiveAccuracy(live_accuracy(self.index)))


class Report(IndexView):
    def get(self, request: Request, slug: str, query: Valid[ReportPeriod]) -> Ok[PeriodReport]:
        """A period's filings and acceptance, and today's backlog."""
        found, stages = report(self.index, **query), backlog(self.index)
        answer = {
            "total": found.total,
            "imported": found.imported,
            "backlog": {name: stages[stage] for stage, name in enumerate(STAGES)},
            "by_mode": {mode.value: work for mode, work in found.by_mode.items()},
            "by_code": {code.key: work for code, work in found.by_code.items()},
        }
        if self.index_role >= Role.ADMIN:
            answer["by_person"] = {user.username: work for user, work in found.by_person.items()}
        return Ok(PeriodReport(answer))


class Settings(IndexView):
    writing_role = Role.ADMIN

    def get(self, request: Request, slug: str) -> Ok[QualityChecks]:
        """The shares of spot checks and double review, and the precision of provisional filing."""
        return Ok(QualityChecks(ReviewSettings.of(self.index)))

    def patch(self, request: Request, slug: str, body: Valid[QualityChecks]) -> Ok[QualityChecks]:
        """Change them."""
        change_settings(index=self.index, by=self.user, **body)
        return self.get(request, slug)


class Withdraw(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[Withdrawal]) -> Ok[Withdrawn]:
        """Withdraw the machine's provisional entries, from one code or from all."""
        code = code_named(self.index, body["code"]) if "code" in body else None
        return Ok(Withdrawn({"count": withdraw_provisional(index=self.index, by=self.user, code=code)}))


urlpatterns = [
    path("api/indexes/<slug:slug>/progress/", Progress.as_view()),
    path("api/indexes/<slug:slug>/accuracy/", Accuracy.as_view()),
    path("api/indexes/<slug:slug>/report/", Report.as_view()),
    path("api/indexes/<slug:slug>/review-settings/", Settings.as_view()),
    path("api/indexes/<slug:slug>/withdraw-provisional/", Withdraw.as_view()),
]
