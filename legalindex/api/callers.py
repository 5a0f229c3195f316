import ipaddress
import re

from django.http import HttpRequest
from rest_framework.throttling import BaseThrottle


def network_of(request: HttpRequest) -> str:
    """The caller's address, as the site's own proxies report it. With IPv6, one subscriber has a whole /64."""
    reported = BaseThrottle().get_ident(request) or ""  # type: ignore[arg-type]
    # Some proxies add the port, which differs with each connection.
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", reported)
    try:
        address = ipaddress.ip_address(with_port[1] or with_port[2] if with_port else reported)
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
    return str(address)
