from django.apps import AppConfig
from django.utils.translation import gettext

from legalindex.formats.messages import translate_with


class LegalindexConfig(AppConfig):
    name = "legalindex"

    def ready(self) -> None:
        translate_with(gettext)
