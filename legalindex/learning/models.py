from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from classifier.choices import Compression
from legalindex.jobs.models import Job
from legalindex.topics.models import Index, Topic


class Learning(models.Model):
    """How an index learns, beside its method. An index without a row has the defaults."""

    index = models.OneToOneField(Index, models.CASCADE, primary_key=True, related_name="+")
    compressor = models.CharField(max_length=10, default=Compression.compressor)
    exact = models.BooleanField(default=Compression.exact)
    balance = models.CharField(max_length=10, default=Compression.balance)
    seed = models.PositiveIntegerField(default=0)
    # Empty follows the site, where the semantic stage is on if the environment names a model.
    semantic = models.BooleanField(null=True)
    # Set by going back to an earlier model, which then stays in use.
    paused = models.BooleanField(default=False)


class ModelVersion(models.Model):
    """One training of an index's model. It is numbered when it starts, and can be used only once its file is whole."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=20)
    # The fields of `Compression`.
    compression = models.JSONField(default=dict)
    seed = models.PositiveIntegerField(default=0)
    # The semantic model whose embeddings it reads, if any.
    embedder = models.TextField(blank=True)
    # The id of the newest decision when it started. Later ones wait for the next training.
    last_decision = models.BigIntegerField(default=0)
    decided_units = models.PositiveIntegerField(default=0)
    # The keys of the topics that it can suggest.
    topics = models.JSONField(default=list)
    # Measured on decided units that were ranked without their own decision.
    tested_units = models.PositiveIntegerField(default=0)
    hit1 = models.FloatField(null=True)
    hit3 = models.FloatField(null=True)
    file = models.FileField(upload_to="models/", blank=True)
    # The `MODEL_FORMAT` of its file; 0 for the models of 0.2.0 and earlier.
    file_format = models.PositiveSmallIntegerField(default=0)
    active = models.BooleanField(default=False)
    # Why the training failed, or why its file cannot be read.
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # Empty while it trains, and for good if it failed or was killed.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["index", "number"], name="one_model_a_number"),
            models.UniqueConstraint(fields=["index"], condition=Q(active=True), name="one_active_model"),
        ]


class SupportDocument(models.Model):
    """A text that only teaches the model about a topic. It is never shown as law, filed or scored."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="support_documents")
    title = models.TextField()
    text = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class Embedding(models.Model):
    """Shared by every index and edition that has the same wording."""

    # Of the semantic model's name and the text.
    digest = models.CharField(max_length=32, primary_key=True)
    vector = models.BinaryField()


class Report(models.Model):
    class Kind(models.TextChoices):
        EVALUATION = "evaluation", _("Evaluation")
        SIMULATION = "simulation", _("Simulation")

    index = models.ForeignKey(Index, models.CASCADE, related_name="learning_reports")
    kind = models.CharField(max_length=10, choices=Kind)
    options = models.JSONField()
    # Empty until the job is done.
    result = models.JSONField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
