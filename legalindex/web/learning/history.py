from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from classifier.choices import MODEL_FORMAT
from legalindex.accounts.models import Role
from legalindex.indexing.filing.retraining import TRAIN
from legalindex.jobs.queries import latest_job
from legalindex.learning.models import ModelVersion
from legalindex.learning.recipes import learning_of, recipe_of, site_embedder
from legalindex.learning.scheduling import decisions_since, failed_embedding, latest_embedding
from legalindex.learning.steering import change_learning, go_back_to, kept_version, resume_learning
from legalindex.learning.versions import check_file, versions_of
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_as_messages, refusals_into
from legalindex.web.learning.forms import LearningForm
from legalindex.web.learning.names import METHOD_NAMES


@for_index(Role.ADMIN)
def history(request: SignedInRequest, index: Index) -> HttpResponse:
    training = latest_job(TRAIN, index.pk)
    if not (training and training.is_open and training.due_at <= timezone.now()):
        training = None
    if request.htmx:
        return render(request, "learning/_working.html", {"job": training}) if training else HttpResponseClientRefresh()
    versions = list(versions_of(index))
    in_use = next((version for version in versions if version.active), None)
    if in_use:
        check_file(in_use)
    context = {
        "index": index,
        "versions": [(version, METHOD_NAMES[version.method]) for version in versions],
        "in_use": in_use,
        "waiting": decisions_since(in_use).count() if in_use else 0,
        "failed": versions[0] if versions and not versions[0].finished_at else None,
        "paused": learning_of(index).paused,
        "methods": _methods_to_resume_with(index, in_use),
        "model_format": MODEL_FORMAT,
        "training": training,
        "failed_embedding": failed_embedding(index),
        "embedding": latest_embedding(index),
    }
    return render(request, "learning/history.html", context)


def _methods_to_resume_with(index: Index, in_use: ModelVersion | None) -> dict[str, str]:
    """That of the model in use and that of the settings, where they differ."""
    if in_use is None or in_use.method == index.method:
        return {}
    return {method: str(METHOD_NAMES[method]) for method in (in_use.method, index.method)}


@for_index(Role.ADMIN)
def learning_settings(request: SignedInRequest, index: Index) -> HttpResponse:
    recipe = recipe_of(index)
    initial = asdict(recipe) | asdict(recipe.compression) | {"semantic": bool(recipe.embedder)}
    form = LearningForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_into(form):
            changed = {name: form.cleaned_data[name] for name in form.changed_data}
            change_learning(index=index, by=request.user, **changed)
            messages.success(request, _("The settings are saved."))
            return redirect("learning", index.slug)
    context = {"index": index, "form": form, "paused": learning_of(index).paused, "embedder": site_embedder()}
    return render(request, "learning/settings.html", context)


@for_index(Role.ADMIN)
@require_POST
def train(request: SignedInRequest, index: Index) -> HttpResponse:
    method = request.POST.get("method")
    resume_learning(index=index, by=request.user, method=method if method in METHOD_NAMES else None)
    return redirect("learning", index.slug)


@for_index(Role.ADMIN)
@require_POST
def go_back(request: SignedInRequest, index: Index, number: int) -> HttpResponse:
    with refusals_as_messages(request):
        go_back_to(version=kept_version(index, number), by=request.user)
    return redirect("learning", index.slug)
