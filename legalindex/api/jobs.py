from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.administration.jobs import cancel_as, jobs_open_to, retry_as
from legalindex.api.access import SignedInView, Valid
from legalindex.api.responses import Accepted, Ok, Page
from legalindex.jobs.models import Job


class JobState(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "result", "error", "attempt", "created_at", "finished_at"]


class JobFilter(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.choices, required=False)
    kind = serializers.CharField(required=False)


def job_answer(job: Job) -> Accepted[JobState]:
    """The answer of a call that starts long work."""
    return Accepted(JobState(job), headers={"Location": reverse("api-job", args=[job.pk])})


class JobCall(SignedInView):
    def job(self, job_id: int) -> Job:
        return get_object_or_404(jobs_open_to(self.user), pk=job_id)


class Jobs(JobCall):
    @extend_schema(operation_id="jobs_list")
    def get(self, request: Request, query: Valid[JobFilter]) -> Page[JobState]:
        """Your own jobs, and those of the indexes that you administer; newest first."""
        return self.paged(jobs_open_to(self.user).filter(**query).order_by("-pk"), JobState)


class OneJob(JobCall):
    def get(self, request: Request, job_id: int) -> Ok[JobState]:
        """A job's state and progress, and then its result or error."""
        return Ok(JobState(self.job(job_id)))


class Retry(JobCall):
    def post(self, request: Request, job_id: int) -> Accepted[JobState]:
        """Run a failed or cancelled job again."""
        return job_answer(retry_as(job=self.job(job_id), by=self.user))


class Cancel(JobCall):
    def post(self, request: Request, job_id: int) -> Ok[JobState]:
        """Stop a job that waits or runs."""
        cancel_as(job=self.job(job_id), by=self.user)
        return Ok(JobState(self.job(job_id)))


urlpatterns = [
    path("api/jobs/", Jobs.as_view()),
    path("api/jobs/<int:job_id>/", OneJob.as_view(), name="api-job"),
    path("api/jobs/<int:job_id>/retry/", Retry.as_view()),
    path("api/jobs/<int:job_id>/cancel/", Cancel.as_view()),
]
