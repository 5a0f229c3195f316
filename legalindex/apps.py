import gc

from django.apps import AppConfig
from django.utils.translation import gettext

from classifier.messages import translate_with


class LegalindexConfig(AppConfig):
    name = "legalindex"

    def ready(self) -> None:
        translate_with(gettext)
        # At Python's own threshold, a full collection stalls about one request in fifty for over 100 ms.
        gc.set_threshold(50_000, 20, 20)
