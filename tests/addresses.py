"""Every address of the site, filled in with the records of a test's library."""

import re

from django.apps import apps
from django.urls import get_resolver
from django.urls.converters import get_converters


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern.callback


def fill(route, words):
    """`words` gives a value by the segment before a parameter, or by the parameter's name.

    A parameter such as `unit_id` gets the newest record of the model of that name.
    """
    models = {model._meta.model_name: model for model in apps.get_models()}

    def value(match):
        before, converter, name = match.groups()
        found = words.get(name) or words.get(before.strip("/"))
        if converter == "int" and not isinstance(found, int):
            stem = name.removesuffix("_id").replace("_", "")
            model = models.get(stem) or next((m for label, m in models.items() if label.endswith(stem)), None)
            found = (model and model.objects.order_by("pk").values_list("pk", flat=True).last()) or 1
        if converter == "uuid":
            found = "00000000-0000-0000-0000-000000000000"
        return before + get_converters()[converter].to_url(found or "x")

    return "/" + re.sub(r"([\w-]*/?)<(\w+):(\w+)>", value, route)
