from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from legalindex.accounts.models import Role, User, site_role
from legalindex.collation import Alphabetical
from legalindex.importing.uploads import unconfirmed_uploads
from legalindex.legislation.access import codes_open_to
from legalindex.publishing.changes import recent_changes
from legalindex.topics.access import indexes_open_to
from legalindex.web.access import Request, for_anyone, for_site
from legalindex.web.home.agenda import Task, agendas_of, edition_tasks, uploads_task
from legalindex.web.home.topics import top_topics

# Counting takes a few queries for each index, so any further ones are only named.
INDEXES_WITH_TOPICS = 4


@for_anyone
def home(request: Request) -> HttpResponse:
    user, agendas = request.user, {}
    tasks: list[Task] = []
    if isinstance(user, User):
        agendas = agendas_of(user)
        tasks += edition_tasks(user)
        if site_role(user) == Role.ADMIN:
            for_library = [upload for upload in unconfirmed_uploads(user) if not upload.index_id]
            if for_library:
                tasks.append(uploads_task(len(for_library), reverse("imports")))
    indexes = list(indexes_open_to(user).order_by(Alphabetical("title")))
    context = {
        "indexes": [
            (index, agendas.get(index.pk), top_topics(user, index) if at < INDEXES_WITH_TOPICS else [])
            for at, index in enumerate(indexes)
        ],
        "has_codes": codes_open_to(user).exists(),
        "tasks": tasks,
        "changes": recent_changes(user),
    }
    return render(request, "home/home.html", context)


@for_site(Role.ADMIN)
def administration(request: Request) -> HttpResponse:
    return render(request, "home/administration.html")
