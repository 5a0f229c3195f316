from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from legalindex.formats.batch import Batch, read_batch
from legalindex.formats.parsed import FormatError
from legalindex.importing.codes import LargeRepeal, LikelyEarlier, import_codes, misreading_in
from legalindex.importing.identity import as_corrected_before
from legalindex.importing.records import refusing_bad_files
from legalindex.legislation.planning import whole_of
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.files import add_encoding_option, name_of, read_limited
from legalindex.search.embedding import embed_library


class Command(LegalindexCommand):
    help = "Import legislation. With --index the codes join that index, and topics in the files become decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--index", metavar="SLUG")
        parser.add_argument("--language", default="", metavar="XX", help="for files that do not state theirs")
        add_encoding_option(parser)
        parser.add_argument("--skip-bad", action="store_true", help="import the good files, and list the bad ones")
        parser.add_argument("--confirm-repeals", action="store_true", help="accept an edition that repeals much")
        parser.add_argument("--publish-coming", action="store_true", help="show visitors editions not yet in force")
        parser.add_argument("--accept-misreading", action="store_true", help="import files that seem misread")
        parser.add_argument("--as-new", action="store_true", help="accept what seems a part of an act as a new act")
        parser.add_argument(
            "--order",
            choices=["newer", "earlier"],
            help="how dated files stand to a text of unknown day in the library",
        )

    def handle(self, *, files: list[Path], index: str | None, language: str, **options: Any) -> None:
        joined = index_named(index) if index else None
        with refusing_bad_files():
            batch = read_batch(
                [(name_of(file), read_limited(file)) for file in files], language=language, encoding=options["encoding"]
            )
            if not options["accept_misreading"]:
                _set_misread_aside(batch)
            if not options["as_new"]:
                _set_parts_aside(batch)
            if batch.failures and not (options["skip_bad"] and batch.codes):
                way_out = "\nTo import the other files, add --skip-bad." if batch.codes else ""
                raise FormatError("\n".join(batch.failures) + way_out)
            for code in batch.codes if options["order"] else ():
                code.newer = options["order"] == "newer"
            try:
                outcome = import_codes(
                    codes=batch.codes,
                    file_name=", ".join(name_of(file) for file in files),
                    index=joined,
                    confirmed=options["confirm_repeals"],
                    private=not options["publish_coming"],
                    accept_misreading=options["accept_misreading"],
                    progress=self.show_progress,
                )
            except LargeRepeal as doubt:
                raise CommandError(f"{doubt} If it is, add --confirm-repeals. Nothing was imported.") from doubt
            except LikelyEarlier as doubt:
                raise CommandError(f"{doubt} Add --order newer or --order earlier. Nothing was imported.") from doubt
        self.tell(*outcome.messages, *(f"Left out: {failure}" for failure in batch.failures))
        try:
            embed_library(self.show_progress)
        except ValidationError as lack:
            self.tell(f"The codes were imported, but are searched by their words alone for now. {lack.messages[0]}")


def _set_misread_aside(batch: Batch) -> None:
    way_out = "Upload it on the site to correct it in the preview, or add --accept-misreading to import it as it is."
    # A file that an admin has corrected before gets those corrections again, and is in no doubt.
    doubts = [code.doubts and misreading_in(next(as_corrected_before([code], None))) for code in batch.codes]
    batch.failures += [f"{doubt}\n{way_out}" for doubt in doubts if doubt]
    batch.codes = [code for code, doubt in zip(batch.codes, doubts, strict=True) if not doubt]


def _set_parts_aside(batch: Batch) -> None:
    """Refuse files that seem to be a chapter of a known act. On the pages, the preview would show that mistake."""
    wholes = [(code, whole_of(code)) for code in batch.codes]
    batch.codes = [code for code, whole in wholes if not whole]
    batch.failures += [
        f'{code.place} names no act, and seems to be a part of "{whole}". To amend that, import its whole text with '
        "its title. If this is an act of its own, add --as-new."
        for code, whole in wholes
        if whole
    ]
