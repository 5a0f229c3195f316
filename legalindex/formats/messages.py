"""Messages in the reader's language, for the packages that know nothing of Django. They share the classifier's hook."""

from classifier.messages import gettext

__all__ = ["at_line", "gettext", "gettext_noop"]


def gettext_noop(message: str) -> str:
    """Marks a message that is translated later, if it is needed."""
    return message


def at_line(name: str, line: int | None) -> str:
    return gettext("{name}, line {line}", name=name, line=line)
