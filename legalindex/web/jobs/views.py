from django.db import connection
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from legalindex.accounts.models import Role
from legalindex.jobs.models import Job
from legalindex.topics.access import indexes_open_to
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_signed_in


@for_anyone
def health(request: Request) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


@for_signed_in
def job(request: SignedInRequest, job_id: int) -> HttpResponse:
    """A job's progress, and then its outcome. Send people here after they start long work."""
    job = get_object_or_404(Job, pk=job_id)
    own = job.requested_by_id == request.user.pk or request.user.role == Role.ADMIN
    if not own and not indexes_open_to(request.user, Role.ADMIN).filter(pk=job.index_id or 0).exists():
        raise Http404
    return render(request, "jobs/_progress.html" if request.htmx else "jobs/job.html", {"job": job})
