from collections import defaultdict
from collections.abc import Collection, Iterator

from legalindex.bulk import in_batches, insert_rows
from legalindex.citations.grammar import all_grammars
from legalindex.citations.resolve import home_of, names_of, own_name
from legalindex.legislation.models import Alias, Code, CodeName, Placement
from legalindex.legislation.references.library import HOME_FIELDS, Library


def rename_codes(code_ids: Collection[int]) -> set[str]:
    """Derive these codes' names afresh. Returns every key that they had or have."""
    keys: set[str] = set()
    for batch in in_batches(code_ids):
        old = CodeName.objects.filter(code__in=batch)
        keys.update(old.values_list("key", flat=True))
        old.delete()
        codes = Code.objects.filter(pk__in=batch, edition__isnull=False)
        given = defaultdict(list)
        for key, name in Alias.objects.filter(code_key__in=codes.values("key")).values_list("code_key", "name"):
            given[key].append(name)
        for key, name in _own_names(batch):
            given[key].append(name)
        rows = [
            (pk, key, act._asdict())
            for pk, aliases, *home in codes.values_list("pk", "aliases", *HOME_FIELDS)
            for key, act in names_of(home[0], home[1], [*aliases, *given[home[0]]], home_of(*home))
        ]
        insert_rows(CodeName, ["code", "key", "act"], rows)
        keys.update(key for _, key, _ in rows)
    return keys


def other_code_named(name: str, code: Code) -> Code | None:
    """The code that citations by this name now reach, unless its language tells it from `code`."""
    home = home_of(code.key, code.title, code.language, code.jurisdiction)
    acts = {act for _, act in names_of("", name, [], home)}
    library = Library(Code.objects.exclude(pk=code.pk))
    library.load(acts)
    others = Code.objects.filter(pk__in={library.code_of(act, home) or 0 for act in acts})
    return next((each for each in others if len({each.language, code.language} - {""}) < 2), None)


def _own_names(code_ids: Collection[int]) -> Iterator[tuple[str, str]]:
    """Each code's id with the short title that its text gives it, which a file's title often is not."""
    for language, grammar in all_grammars().items():
        if grammar.own_name:
            placements = Placement.objects.filter(code__in=code_ids, current=True, code__language=language)
            texts = defaultdict(list)
            naming = placements.filter(wording__text__contains=grammar.own_name[0])
            for key, text in naming.values_list("code__key", "wording__text"):
                texts[key].append(text)
            yield from ((key, name) for key in texts if (name := own_name(texts[key], language)))
