"""Looks at a page in Chromium as axe-core does: wide and light, then 360 px and dark."""

from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT

WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# The other rules read only the markup, which is the same at any width and in either scheme.
LOOKS = {
    "type": "rule",
    "values": ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable"],
}
FAULTS = """async ([runOnly, frameIsKnown]) => {
  // Menus stay shut, since they lie over the page. So do those of which only one can be open.
  for (const each of document.querySelectorAll("details:not(.menu, [name], [hx-get])")) each.open = true;
  // What a sticky bar covers halfway down a page would count as too small to press.
  scrollTo(0, 0);
  // Long lists would take most of the time, so of rows that are built alike only the first three are examined.
  const build = (row) => [...new Set([row, ...row.querySelectorAll("*")].map((e) => e.tagName + e.className))].join();
  for (const list of document.querySelectorAll("main :has(> :nth-child(8))")) {
    for (const alike of Map.groupBy(list.children, build).values()) {
      for (const row of alike.slice(3)) row.dataset.repeat = "";
    }
  }
  const exclude = frameIsKnown ? "[data-repeat], body > :not(main, dialog, :has(main))" : "[data-repeat]";
  const options = { resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run({ exclude }, { runOnly, ...options });
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`${scrollWidth - clientWidth} px too wide`);
  for (const { hash } of document.querySelectorAll("a[href^='#']")) {
    if (!document.getElementById(decodeURIComponent(hash.slice(1)))) faults.push(`${hash} leads nowhere`);
  }
  return faults;
}"""


class Inspector:
    """Gathers what is wrong with all the pages that it watches, so that one run names every fault."""

    def __init__(self, host):
        self.host, self.faults = urlsplit(host).netloc, []

    def watch(self, page):
        # The content policy would refuse it as a script in the page.
        page.add_init_script(AXE_SCRIPT)
        page.set_viewport_size(WIDE)
        page.on("console", lambda message: self._heard(page, message))
        page.on("request", lambda request: self._sent(page, request))
        return page

    def inspect(self, page, state="", *, frame_is_known=False):
        """The frame is what surrounds the page's main part. A page is measured whole even if its frame is known."""
        for size, scheme, rules in [(WIDE, "light", WCAG), (NARROW, "dark", LOOKS)]:
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            where = f"{urlsplit(page.url).path} {state} ({size['width']} px, {scheme})"
            self.faults += [f"{where} {fault}" for fault in page.evaluate(FAULTS, [rules, frame_is_known])]
        page.set_viewport_size(WIDE)
        page.emulate_media(color_scheme="light")

    def _heard(self, page, message):
        # The status of a page that rightly says "not found" is logged too, and so is that of a refused decision.
        refusal = " 409 " in message.text or ("status of" in message.text and message.location["url"] == page.url)
        if message.type == "error" and not refusal:
            self.faults.append(f"{page.url} logged {message.text} {message.location['url']}")

    def _sent(self, page, request):
        if urlsplit(request.url).netloc not in (self.host, ""):
            self.faults.append(f"{page.url} asked for {request.url}")
