from urllib.parse import quote, unquote

from django.urls import register_converter


class KeyConverter:
    """Any id as one segment of a page's address.

    Servers decode %2F before routing and browsers drop "..", so this escapes with "~" in the place of "%".
    """

    regex = "[^/]+"

    def to_python(self, segment: str) -> str:
        key = unquote(segment.replace("%", "%25").replace("~", "%"))
        if "\0" in key:
            raise ValueError(segment)
        return key

    def to_url(self, key: str) -> str:
        escaped = quote(key, safe=":()").replace("~", "%7E").replace("%", "~")
        return escaped if key.strip(".") else "~2E" * len(key)


register_converter(KeyConverter, "key")
