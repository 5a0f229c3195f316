"""Who may correct links, and to what."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code, IndexedCode
from legalindex.legislation.references.lookup import look_up
from legalindex.topics.access import indexes_open_to


def codes_corrected_by(viewer: Viewer) -> QuerySet[Code]:
    """All codes for an expert of the whole site; otherwise those of the indexes in which the viewer is one."""
    if site_role(viewer) >= Role.EXPERT:
        return Code.objects.all()
    own = IndexedCode.objects.filter(index__in=indexes_open_to(viewer, Role.EXPERT))
    return Code.objects.filter(pk__in=own.values("code"))


def code_named(name: str, viewer: Viewer) -> Code:
    """The code with this id, title or alias. One that the viewer may not see is refused like one that is absent."""
    among = codes_open_to(viewer)
    if code := among.filter(key=name).first():
        return code
    if found := look_up(name, among=among):
        return found.code
    raise ValidationError(
        _('The library has no act called "%(name)s", or has several. Give its full title or its id.') % {"name": name}
    )


def may_correct_links(viewer: Viewer, code: Code) -> bool:
    return isinstance(viewer, User) and codes_corrected_by(viewer).filter(pk=code.pk).exists()
