"""Older and open office formats, turned into .docx or .xlsx by LibreOffice."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from legalindex.formats import limits
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError

# The container of Office 97-2003 files, and of newer ones that have a password.
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# An OpenDocument file is a ZIP whose first member, stored as it is, names its type.
_OPEN_DOCUMENT = re.compile(rb"PK\x03\x04.{26}mimetype.{0,60}?application/vnd\.oasis\.opendocument\.(\w+)", re.S)
# No macro runs, and nothing that a document links to is loaded.
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Writer/Content/Update", "Link", "0"),
    ("Calc/Content/Update", "Link", "1"),
)


class _Format(NamedTuple):
    suffix: str
    # LibreOffice's name for its reader. Without it, LibreOffice would try any of its hundred others.
    reader: str
    becomes: str


def converted(data: bytes, name: str) -> bytes:
    """Any other file is returned as it is."""
    if (kind := _format_of(data, name)) is None:
        return data
    if (program := shutil.which("soffice") or shutil.which("libreoffice")) is None:
        raise FormatError(
            gettext(
                "{name} is a .{suffix} file. Open it and save it as .{becomes}, or have LibreOffice installed on the "
                'computer that runs legalindex (libreoffice.org, or "apt install libreoffice").',
                name=name,
                suffix=kind.suffix,
                becomes=kind.becomes,
            )
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        source, result = folder / f"document.{kind.suffix}", folder / f"document.{kind.becomes}"
        source.write_bytes(data)
        options = ["--headless", "--norestore", f"-env:UserInstallation={_new_profile(folder).as_uri()}"]
        task = [f"--infilter={kind.reader}", "--convert-to", kind.becomes, "--outdir", temporary, str(source)]
        _run([program, *options, *task], name)
        if not result.exists():
            raise FormatError(
                gettext(
                    "{name} is damaged, or is protected by a password. Open it, and save it as .{becomes} without one.",
                    name=name,
                    becomes=kind.becomes,
                )
            )
        limits.check_unpacked(result.stat().st_size, name)
        return result.read_bytes()


def _format_of(data: bytes, name: str) -> _Format | None:
    if data[:100].lstrip().startswith(b"{\\rtf"):
        return _Format("rtf", "Rich Text Format", "docx")
    if match := _OPEN_DOCUMENT.match(data):
        known = {b"text": _Format("odt", "writer8", "docx"), b"spreadsheet": _Format("ods", "calc8", "xlsx")}
        return next((kind for word, kind in known.items() if match[1].startswith(word)), None)
    if not data.startswith(_OLD_OFFICE):
        return None
    # The container lists its parts by name.
    if "WordDocument\0".encode("utf-16-le") in data:
        return _Format("doc", "MS Word 97", "docx")
    if "Workbook\0".encode("utf-16-le") in data:
        return _Format("xls", "MS Excel 97", "xlsx")
    raise FormatError(
        gettext(
            "{name} is protected by a password, or is not a Word or Excel file. Open it, and save it as .docx or .xlsx "
            "without a password.",
            name=name,
        )
    )


def _new_profile(folder: Path) -> Path:
    """A profile of its own also keeps the work away from a LibreOffice that the user has open."""
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{setting}"><value>{value}</value></prop></item>'
        for path, setting, value in _SETTINGS
    )
    (folder / "profile" / "user").mkdir(parents=True)
    (folder / "profile" / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return folder / "profile"


def _run(command: list[str], name: str) -> None:
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True) as process:
        try:
            process.wait(limits.MAX_CONVERSION_SECONDS)
        except subprocess.TimeoutExpired:
            raise FormatError(
                gettext(
                    "{name} could not be converted within {seconds} seconds. Open it, and save it as .docx or .xlsx.",
                    name=name,
                    seconds=limits.MAX_CONVERSION_SECONDS,
                )
            ) from None
        finally:
            # The program that was started is only a launcher, so its whole group is ended.
            if process.poll() is None and hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
