"""Messages in the reader's language. They are English until a program supplies its translations. The function has
gettext's name, by which the messages are found for translating."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str, /, **values: object) -> str:
    """`values` fill the message's {placeholders}."""
    return _translate(message).format(**values)
