from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.learning.recipes import learning_of
from legalindex.learning.support import add_document, documents_of, remove_document, taught_topic, text_in
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into
from legalindex.web.learning.forms import SupportForm
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import topic_or_404

TOPICS_OFFERED = 15


@for_index(Role.ADMIN)
def documents(request: SignedInRequest, index: Index) -> HttpResponse:
    tree, query, page = tree_of(index), request.GET.get("q", "").strip(), page_of(request, documents_of(index))
    context = {
        "index": index,
        "tree": tree,
        "query": query,
        "found": [topic for topic in tree.search(query) if tree.is_fileable(topic)][:TOPICS_OFFERED],
        "page": page,
        "documents": [(document, taught_topic(tree, document)) for document in page],
    }
    return render(request, "learning/support.html", context)


@for_index(Role.ADMIN)
def of_topic(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    topic = topic_or_404(tree, key)
    form = SupportForm(request.POST, request.FILES) if request.method == "POST" else SupportForm()
    if form.is_valid():
        with refusals_into(form):
            file, text, title = (form.cleaned_data[name] for name in ("file", "text", "title"))
            if file:
                text, title = text_in(file.read(), file.name), title or file.name
            add_document(index=index, topic_key=key, text=text, title=title, by=request.user)
            if learning_of(index).paused:
                messages.warning(request, _("The document is saved. It is learned once you resume learning."))
            else:
                messages.success(request, _("The document is saved, and the model is learning from it."))
            return redirect("support-topic", index.slug, key)
    merged = [other.pk for other in tree.by_id.values() if other.merged_into_id and tree.successor(other) == topic]
    page = page_of(request, documents_of(index).filter(topic__in=[topic.pk, *merged]))
    context = {
        "index": index,
        "tree": tree,
        "topic": topic,
        "open": tree.is_fileable(topic),
        "form": form,
        "page": page,
    }
    return render(request, "learning/support_topic.html", context)


@for_index(Role.ADMIN)
def document(request: SignedInRequest, index: Index, document_id: int) -> HttpResponse:
    found = get_object_or_404(documents_of(index), pk=document_id)
    if request.method == "POST":
        remove_document(document=found, by=request.user)
        messages.success(request, _("The document is removed."))
        return redirect("support", index.slug)
    return render(request, "learning/support_document.html", {"index": index, "document": found})
