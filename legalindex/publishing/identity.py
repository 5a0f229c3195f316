"""The name, logo, colour and notices of the body that publishes the site."""

from markdown_it import MarkdownIt

from legalindex.publishing.models import SiteIdentity

# Raw HTML stays text, and images are off because they would be fetched from other hosts.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")


def site_identity() -> SiteIdentity:
    """One query. The name is one line, so it is safe in a mail's subject. The logo is read when it is first used."""
    return SiteIdentity.objects.defer("logo").filter(pk=SiteIdentity.ONLY_ID).first() or SiteIdentity()


def as_plain_text(markdown: str) -> str:
    """A notice for mail or a download: without its markup, and with each link's address after its words."""
    paragraphs = []
    for block in _MARKDOWN.parse(markdown):
        words, address = "", ""
        for token in block.children or [block]:
            if token.type == "link_open":
                address = str(token.attrs["href"]).removeprefix("mailto:")
            elif token.type == "link_close" and not words.endswith(address):
                words += f" ({address})"
            words += "\n" if token.type.endswith("break") else token.content
        paragraphs.append(words.strip())
    return "\n\n".join(filter(None, paragraphs))
