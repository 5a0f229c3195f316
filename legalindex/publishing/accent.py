"""The shades of the accent colour that stay readable on the light and the dark pages."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# WCAG 2.2 AA, for text of ordinary size.
LEAST_CONTRAST = 4.5
WHITE, BLACK = "#ffffff", "#000000"
# Of the backgrounds in site.css that a link can stand on, these give the least contrast. Both are `--mark`.
DARKEST_LIGHT_BACKGROUND, LIGHTEST_DARK_BACKGROUND = "#fbeab0", "#54461a"


def checked_accent(typed: str) -> str:
    """As "#1d4e7a", or empty."""
    digits = typed.strip().lower().removeprefix("#")
    if not digits:
        return ""
    if not re.fullmatch("([0-9a-f]{3}){1,2}", digits):
        raise ValidationError(_("Write the colour as # and six digits or letters, such as #1d4e7a."))
    colour = "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
    if contrast(colour, WHITE) < LEAST_CONTRAST:
        raise ValidationError(
            _("%(colour)s is too pale to read: its contrast with white is below 4.5 to 1. Try %(darker)s.")
            % {"colour": colour, "darker": light_shade(colour)}
        )
    return colour


def light_shade(accent: str) -> str:
    return _readable(accent, on=DARKEST_LIGHT_BACKGROUND, towards=BLACK)


def dark_shade(accent: str) -> str:
    return _readable(accent, on=LIGHTEST_DARK_BACKGROUND, towards=WHITE)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, *, on: str, towards: str) -> str:
    """The colour with as little black or white mixed in as it needs, and a little to spare."""
    pairs = list(zip(_channels(colour), _channels(towards), strict=True))
    mixes = ("#" + bytes(own + (end - own) * percent // 100 for own, end in pairs).hex() for percent in range(101))
    return next(mix for mix in mixes if contrast(mix, on) >= LEAST_CONTRAST + 0.1)


def _luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2.2 defines it."""
    shares = [channel / 255 for channel in _channels(colour)]
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
