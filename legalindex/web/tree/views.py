from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.indexing.retraining import request_training
from legalindex.topics.models import Index
from legalindex.topics.services import add_topic, change_topic
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into


class TopicForm(forms.Form):
    label = forms.CharField(label=_("Name"), max_length=500)
    description = forms.CharField(label=_("Scope note"), required=False, widget=forms.Textarea)
    parent = forms.ChoiceField(label=_("Under"), required=False)


@for_index(Role.ADMIN)
def edit_topic(request: SignedInRequest, index: Index, key: str | None = None) -> HttpResponse:
    tree = tree_of(index)
    topic = get_object_or_404(index.topics, key=key) if key else None
    form = TopicForm(request.POST or None)
    form.fields["parent"].choices = [("", _("The top of the tree")), *((t.key, tree.path(t)) for t in tree.below())]  # type: ignore[attr-defined]
    if topic:
        form.initial = {
            "label": topic.label,
            "description": topic.description,
            "parent": topic.parent and topic.parent.key,
        }
    if form.is_valid():
        fields: dict = form.cleaned_data | {"parent": tree.by_key.get(form.cleaned_data["parent"]), "by": request.user}
        with refusals_into(form):
            if topic:
                change_topic(topic=topic, **fields)
            else:
                topic = add_topic(index=index, **fields)
            request_training(index)
            return redirect(topic)
    return render(request, "tree/topic.html", {"index": index, "topic": topic, "form": form})
