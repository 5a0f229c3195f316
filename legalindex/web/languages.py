"""The language of a text by its name, for people who do not know its two letters."""

from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from django.utils.translation import gettext as _

NAMES = {tag: str(about["name"]) for tag, about in LANG_INFO.items() if tag.isalpha() and "name" in about}


def language_in_words(tag: str) -> str:
    return _(NAMES[tag]) if tag in NAMES else tag


class LanguageSelect(forms.Select):
    """Offers the languages that Django can name, and keeps any other that a file gave."""

    def optgroups(self, name: str, value: list[str], attrs: dict[str, Any] | None = None) -> Any:
        named = sorted((language_in_words(tag), tag) for tag in {*NAMES, *value} - {""})
        self.choices = [("", _("Recognise it from the text")), *((tag, words) for words, tag in named)]
        return super().optgroups(name, value, attrs)
