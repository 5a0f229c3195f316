from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.administration.jobs import cancel_as, jobs_open_to, retry_as
from legalindex.api.access import SiteView
from legalindex.api.paging import paged_schema
from legalindex.jobs.models import Job


class JobState(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "result", "error", "attempt", "created_at", "finished_at"]


class JobFilter(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.choices, required=False)
    kind = serializers.CharField(required=False)


def job_answer(job: Job) -> Response:
    """The answer of a call that starts long work. Describe it with `responses={202: JobState}`."""
    return Response(JobState(job).data, status=202, headers={"Location": reverse("api-job", args=[job.pk])})


class JobCall(SiteView):
    role = Role.VISITOR

    def job(self, job_id: int) -> Job:
        return get_object_or_404(jobs_open_to(self.user), pk=job_id)


class Jobs(JobCall):
    @extend_schema(operation_id="jobs_list", parameters=[JobFilter], responses=paged_schema(JobState))
    def get(self, request: Request) -> Response:
        """Your own jobs, and those of the indexes that you administer; newest first."""
        return self.paged(jobs_open_to(self.user).filter(**self.valid(JobFilter)).order_by("-pk"), JobState)


class OneJob(JobCall):
    @extend_schema(responses=JobState)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's state and progress, and then its result or error."""
        return Response(JobState(self.job(job_id)).data)


class Retry(JobCall):
    @extend_schema(request=None, responses={202: JobState})
    def post(self, request: Request, job_id: int) -> Response:
        """Run a failed or cancelled job again."""
        return job_answer(retry_as(job=self.job(job_id), by=self.user))


class Cancel(JobCall):
    @extend_schema(request=None, responses=JobState)
    def post(self, request: Request, job_id: int) -> Response:
        """Stop a job that waits or runs."""
        cancel_as(job=self.job(job_id), by=self.user)
        return Response(JobState(self.job(job_id)).data)


urlpatterns = [
    path("api/jobs/", Jobs.as_view()),
    path("api/jobs/<int:job_id>/", OneJob.as_view(), name="api-job"),
    path("api/jobs/<int:job_id>/retry/", Retry.as_view()),
    path("api/jobs/<int:job_id>/cancel/", Cancel.as_view()),
]
