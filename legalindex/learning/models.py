from django.db import models
from django.db.models import Q

from legalindex.topics.models import Index


class ModelVersion(models.Model):
    """One training of an index's model. It is numbered when it starts, and active only once its file is whole."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=20)
    decided_units = models.PositiveIntegerField(default=0)
    file = models.FileField(upload_to="models/", blank=True)
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["index", "number"], name="one_model_a_number"),
            models.UniqueConstraint(fields=["index"], condition=Q(active=True), name="one_active_model"),
        ]
