"""Makes a view of one subject into the views of the site, an act, an index and a topic, each with its rule."""

from collections.abc import Callable

from django.http import Http404, HttpResponse

from legalindex.accounts.models import Role
from legalindex.publishing.changes import Subject
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, View, for_anyone, for_index
from legalindex.web.reader.asked import code_asked

SubjectView = Callable[[Request, Subject], HttpResponse]


def of_site(view: SubjectView) -> View:
    return for_anyone(lambda request: view(request, Subject()))


def of_code(view: SubjectView) -> View:
    return for_anyone(lambda request, key: view(request, Subject(code=code_asked(request, key))))


def of_index(view: SubjectView) -> View:
    return for_index(Role.VISITOR)(lambda request, index: view(request, Subject(index)))


def of_topic(view: SubjectView) -> View:
    @for_index(Role.VISITOR)
    def topic_view(request: Request, index: Index, key: str) -> HttpResponse:
        if (topic := tree_of(index).standing_for(key)) is None:
            raise Http404
        return view(request, Subject(index, topic))

    return topic_view
