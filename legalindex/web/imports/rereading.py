"""The page on which an admin chooses an upload's encoding, its sheet, and what each column holds."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from legalindex.formats.layouts import MEANINGS
from legalindex.importing.models import Upload
from legalindex.importing.rereading import read_again
from legalindex.importing.uploads import uploads_open_to
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.forms import refusals_into
from legalindex.web.imports.forms import encoding_field
from legalindex.web.imports.uploads import enter_index


class ReadingForm(forms.Form):
    encoding = encoding_field()

    def __init__(self, data: Any, *, upload: Upload, sheet: int) -> None:
        super().__init__(data, initial={"encoding": upload.encoding})
        if not upload.may_have_encoding:
            del self.fields["encoding"]
        self.sheet = sheet
        self.rows = upload.sheets[sheet]["rows"] if upload.sheets else []
        self.width = max((len(row["cells"]) for row in self.rows), default=0)
        if self.rows:
            self._add_table_fields(upload.content)
        if upload.table and upload.table["sheet"] == sheet:
            self.initial["first_line"] = upload.table["first_line"]
            self.initial.update({f"column_{at}": meaning for at, meaning in enumerate(upload.table["columns"])})

    def _add_table_fields(self, content: str) -> None:
        # A title above the table fills fewer cells than the header does.
        filled = [sum(map(bool, row["cells"])) for row in self.rows]
        header = next(row for row, count in zip(self.rows, filled, strict=True) if count * 2 > max(filled))
        self.fields["first_line"] = forms.IntegerField(
            label=_("The first row to import"),
            help_text=_("Titles and headers above it are not read."),
            min_value=1,
            initial=header["line"] + 1,
        )
        choices = [("", _("Not read")), *((key, _(label)) for key, label in MEANINGS[content].items())]
        for at in range(self.width):
            named = ": ".join(filter(None, [get_column_letter(at + 1), *header["cells"][at : at + 1]]))
            self.fields[f"column_{at}"] = forms.ChoiceField(
                label=_("Column %s") % named, choices=choices, required=False
            )

    def table(self) -> dict[str, Any] | None:
        """None where no column was chosen, so that the headers decide."""
        columns = [self.cleaned_data[f"column_{at}"] for at in range(self.width)]
        if not any(columns):
            return None
        return {"sheet": self.sheet, "first_line": self.cleaned_data["first_line"], "columns": columns}


@for_signed_in
def reading(request: SignedInRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(uploads_open_to(request.user), pk=upload_id)
    if not upload.can_be_read_again:
        return redirect(upload)
    enter_index(request, upload.index)
    sheets = {str(at): at for at in range(len(upload.sheets))}
    sheet = sheets.get(request.GET.get("sheet", ""), upload.table["sheet"] if upload.table and sheets else 0)
    form = ReadingForm(request.POST if request.method == "POST" else None, upload=upload, sheet=sheet)
    if form.is_valid():
        with refusals_into(form):
            read_again(
                upload=upload, by=request.user, encoding=form.cleaned_data.get("encoding", ""), table=form.table()
            )
            return redirect(upload)
    context = {
        "upload": upload,
        "form": form,
        "letters": [get_column_letter(at + 1) for at in range(form.width)],
        "rows": [(row["line"], (row["cells"] + [""] * form.width)[: form.width]) for row in form.rows],
    }
    return render(request, "imports/reading.html", context)
