"""Messages in the reader's language, for the packages that know nothing of Django. They are English until the app
supplies its translations. The functions have gettext's names, by which the messages are found for translating."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str, /, **values: object) -> str:
    """`values` fill the message's {placeholders}."""
    return _translate(message).format(**values)


def gettext_noop(message: str) -> str:
    """Marks a message that is translated later, if it is needed."""
    return message


def at_line(name: str, line: int | None) -> str:
    return gettext("{name}, line {line}", name=name, line=line)
