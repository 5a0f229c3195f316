from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render

from legalindex.accounts.models import Role
from legalindex.backups.services import open_backup, request_backup, stored_backups
from legalindex.web.access import SignedInRequest, for_site


@for_site(Role.ADMIN)
def backups(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect("job", request_backup(by=request.user).pk)
    return render(request, "jobs/backups.html", {"names": stored_backups()})


@for_site(Role.ADMIN)
def download(request: SignedInRequest, name: str) -> FileResponse:
    if (file := open_backup(name=name, by=request.user)) is None:
        raise Http404
    return FileResponse(file, as_attachment=True, filename=name)
