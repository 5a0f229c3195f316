from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.imports import drafts, history, questions, rereading, uploads
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("indexes/<slug:slug>/manage/import-topics/", uploads.upload_topics, name="import-topics"),
    path("indexes/<slug:slug>/manage/import-codes/", uploads.upload_codes, name="import-codes"),
    path("indexes/<slug:slug>/manage/import-filings/", uploads.upload_filings, name="import-filings"),
    path("indexes/<slug:slug>/manage/imports/", history.index_imports, name="index-imports"),
    path("admin/import-codes/", uploads.upload_to_library, name="import-library"),
    path("admin/imports/", history.all_imports, name="imports"),
    path("uploads/<int:upload_id>/", uploads.upload, name="upload"),
    path("uploads/<int:upload_id>/reading/", rereading.reading, name="upload-reading"),
    path("uploads/<int:upload_id>/discard/", uploads.discard, name="discard-upload"),
    path("uploads/<int:upload_id>/acts/<int:position>/", drafts.draft, name="draft"),
    path("uploads/<int:upload_id>/acts/<int:position>/<key:key>/", drafts.provision, name="draft-provision"),
    path("uploads/<int:upload_id>/answers/<int:position>/", questions.answer, name="draft-answer"),
    path("imports/<int:import_id>/", history.one_import, name="import"),
    path("imports/<int:import_id>/reverse/", history.reverse, name="reverse-import"),
    path("imports/<int:import_id>/rows/<int:row_id>/", history.row, name="open-row"),
    path("repeals/codes/<key:key>/", history.repeal, name="code-repeal"),
]
links = [
    Link(menu, order, label, view, Role.ADMIN, summary)
    for menu, order, label, view, summary in [
        (Menu.MANAGE, 10, _("Import topics"), "import-topics", _("Upload a topic tree, or a new version of it.")),
        (Menu.MANAGE, 20, _("Add legislation"), "import-codes", _("Upload acts to be filed, or their new editions.")),
        (Menu.MANAGE, 26, _("Import filings"), "import-filings", _("Move in an index that is kept in a spreadsheet.")),
        (Menu.MANAGE, 27, _("Imports"), "index-imports", _("Confirm an upload, resolve rows, or reverse an import.")),
        (Menu.ADMIN, 30, _("Add legislation"), "import-library", _("Upload acts to the library, or new editions.")),
        (Menu.ADMIN, 31, _("Imports"), "imports", _("Confirm what waits, or reverse an import.")),
    ]
]
