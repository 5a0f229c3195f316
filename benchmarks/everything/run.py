"""One size of library, from an empty folder to a restored backup."""

import argparse
import gc
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.everything.figures import Figure
from benchmarks.site import scratch_site


def measure(articles: int, options: argparse.Namespace) -> tuple[dict[str, Figure], list[str]]:
    with scratch_site() as site, tempfile.TemporaryDirectory() as folder:
        from benchmarks.everything import commands, publishing, reading, writing
        from benchmarks.everything.meter import Meter

        meter = Meter(site, Path(folder), articles, options.only)
        commands.build(meter, options.keep)
        # From here on this process is set up as a web server's is.
        import_module("legalindex.wsgi").warming.join()
        gc.callbacks.append(meter.note_collection)
        publishing.work(writing.work(meter, slow=options.slow))
        reading.read(meter)
        commands.take_out(meter, slow=options.slow)
        return meter.figures, meter.missing()
