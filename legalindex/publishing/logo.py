"""A logo is drawn again from its pixels, so that nothing else in the uploaded file reaches a visitor."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

MAX_BYTES = 5_000_000
MAX_PIXELS = 25_000_000
# Four times its size on the page, for sharp screens and for print.
STORED_SIZE = (768, 160)


def redrawn_as_png(file: IO[bytes]) -> bytes:
    too_large = ValidationError(_("A logo may have 5 MB and 25 million pixels. Choose a smaller picture."))
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"]) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            pixels = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(
            _("This file is not a whole PNG, JPEG, WebP or GIF picture. Save the logo as PNG, then try again.")
        ) from None
    pixels.thumbnail(STORED_SIZE)
    pixels.info.clear()
    png = io.BytesIO()
    pixels.save(png, "PNG")
    return png.getvalue()
