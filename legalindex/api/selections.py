"""Selections. In an address, a selection's token reads it, and its key also changes it, as its owner can."""

from typing import Any
from uuid import UUID

from django.http import Http404
from django.urls import path
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from legalindex.accounts.models import Viewer
from legalindex.api.access import OpenView, SignedInView, Valid
from legalindex.api.callers import network_of
from legalindex.api.changes import ArticleChange, NamedSubject, subject_named
from legalindex.api.responses import NEVER_CACHED, Created, NoContent, Ok, Page
from legalindex.legislation.changes import with_texts
from legalindex.legislation.reading import placement_keyed
from legalindex.publishing import selections
from legalindex.publishing.changes import report_changes
from legalindex.publishing.models import Selection
from legalindex.publishing.selections import LONGEST_NAME, LONGEST_NOTE, Selected, Target


class SelectionName(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME)


class SelectionEdit(SelectionName):
    checked = serializers.BooleanField(help_text="True starts its list of changes afresh.")


class NewItem(NamedSubject):
    article = serializers.CharField(default="", trim_whitespace=False, help_text="An article's id in `code`.")


class ItemNote(serializers.Serializer):
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True)


class SelectedItem(ItemNote):
    id = serializers.IntegerField()
    title = serializers.CharField()
    index = serializers.CharField(allow_null=True)
    topic = serializers.CharField(allow_null=True)
    code = serializers.CharField(allow_null=True)
    article = serializers.CharField(allow_null=True)


class ListedSelection(SelectionName):
    token = serializers.UUIDField()
    checked_at = serializers.DateTimeField()


class SelectionInFull(ListedSelection):
    key = serializers.UUIDField(allow_null=True, help_text="Null unless you may change it. Keep it to yourself.")
    items = SelectedItem(many=True, help_text="Only those that you may read.")


class ChangedSince(serializers.Serializer):
    since = serializers.DateField(default=None, help_text="Without it, since the selection was last checked.")


class Selections(OpenView):
    def post(self, request: Request, body: Valid[SelectionName]) -> Created[SelectionInFull]:
        """Start a selection. It needs no account."""
        selections.count_use(request.user, network_of(self.request), creates=True)
        return Created(_in_full(request.user, selections.create_selection(viewer=request.user, **body), editable=True))


class OwnSelections(SignedInView):
    def get(self, request: Request) -> Page[ListedSelection]:
        """Your own selections."""
        return self.paged(selections.own_selections(self.user), ListedSelection)


class SelectionCall(OpenView):
    def selection(self, token: UUID) -> Selection:
        if (selection := selections.selection_with(token) or selections.selection_with_key(token)) is None:
            raise Http404("There is no such selection.")
        return selection

    def to_edit(self, token: UUID) -> Selection:
        selection = self.selection(token)
        if not selections.may_edit(self.request.user, selection, [token]):
            raise exceptions.PermissionDenied("Changing a selection needs its key.")
        selections.count_use(self.request.user, network_of(self.request))
        return selection

    def described(self, token: UUID) -> Ok[SelectionInFull]:
        viewer, selection = self.request.user, self.selection(token)
        return Ok(_in_full(viewer, selection, editable=selections.may_edit(viewer, selection, [token])), NEVER_CACHED)


class OneSelection(SelectionCall):
    def get(self, request: Request, token: UUID) -> Ok[SelectionInFull]:
        """A selection and its items."""
        return self.described(token)

    def patch(self, request: Request, token: UUID, body: Valid[SelectionEdit]) -> Ok[SelectionInFull]:
        """Rename it, or mark it as checked."""
        selection = self.to_edit(token)
        if "name" in body:
            selections.rename(selection=selection, name=body["name"])
        if body.get("checked"):
            selections.mark_checked(viewer=request.user, selection=selection)
        return self.described(token)

    def delete(self, request: Request, token: UUID) -> NoContent:
        """Delete it with its notes."""
        selections.delete_selection(self.to_edit(token))
        return NoContent()


class Items(SelectionCall):
    def post(self, request: Request, token: UUID, body: Valid[NewItem]) -> Ok[SelectionInFull]:
        """Add a topic of an index, a code, or an article of a code."""
        selections.add_items(viewer=request.user, selection=self.to_edit(token), targets=[_target(request.user, body)])
        return self.described(token)


class OneItem(SelectionCall):
    def put(self, request: Request, token: UUID, item_id: int, body: Valid[ItemNote]) -> Ok[SelectionInFull]:
        """Set an item's note."""
        selections.set_note(selection=self.to_edit(token), item_id=item_id, **body)
        return self.described(token)

    def delete(self, request: Request, token: UUID, item_id: int) -> NoContent:
        """Remove an item."""
        selections.remove_item(selection=self.to_edit(token), item_id=item_id)
        return NoContent()


class SelectionChanges(SelectionCall):
    def get(self, request: Request, token: UUID, query: Valid[ChangedSince]) -> Page[ArticleChange]:
        """What has changed in its topics, codes and articles."""
        viewer, selection = request.user, self.selection(token)
        items = selections.items_of(viewer, selection)
        found = with_texts(selections.changes_since(viewer, selection, items, query["since"]))
        self.headers |= NEVER_CACHED
        return self.paged(found, ArticleChange, lambda rows: report_changes(viewer, rows))


def _target(viewer: Viewer, named: dict[str, Any]) -> Target:
    subject = subject_named(viewer, named)
    if subject.topic and not (subject.code or named["article"]):
        return Target("topic", subject.topic.pk)
    if subject.code is None or subject.index:
        raise exceptions.ValidationError("Name an index and a topic, a code, or a code and an article.")
    if not named["article"]:
        return Target("code", subject.code.pk)
    if (placement := placement_keyed(viewer, subject.code, named["article"])) is None:
        raise Http404("There is no such article.")
    return Target("article", placement.article_id)


def _in_full(viewer: Viewer, selection: Selection, *, editable: bool) -> SelectionInFull:
    rows = selections.items_of(viewer, selection)
    items = [{"id": item.pk, "note": item.note} | _named(selected) for item, selected in rows if selected]
    return SelectionInFull(vars(selection) | {"items": items, "key": selection.key if editable else None})


def _named(selected: Selected) -> dict[str, str | None]:
    code = selected.placement.code if selected.placement else selected.code
    return {
        "title": str(selected),
        "index": selected.index.slug if selected.index else None,
        "topic": selected.topic.key if selected.topic else None,
        "code": code.key if code else None,
        "article": selected.placement.key if selected.placement else None,
    }


urlpatterns = [
    path("api/selections/", Selections.as_view()),
    path("api/selections/own/", OwnSelections.as_view()),
    path("api/selections/<uuid:token>/", OneSelection.as_view()),
    path("api/selections/<uuid:token>/items/", Items.as_view()),
    path("api/selections/<uuid:token>/items/<int:item_id>/", OneItem.as_view()),
    path("api/selections/<uuid:token>/changes/", SelectionChanges.as_view()),
]
