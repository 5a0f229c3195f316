"""The answer to a reader who asks for a day for which there is no text."""

from functools import wraps
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render

from legalindex.legislation.reading import NoTextOnDay
from legalindex.web.access import Request, View
from legalindex.web.reader.asked import UnreadableDay


def reads_by_day(view: View) -> View:
    @wraps(view)
    def answering(request: Request, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except UnreadableDay:
            return render(request, "reader/no_text.html", status=400)
        except NoTextOnDay as missing:
            context = {"editions": missing.editions, "day": missing.day, "reason": missing.reason}
            template = "reader/_no_text.html" if "preview" in request.GET else "reader/no_text.html"
            return render(request, template, context)

    return answering
