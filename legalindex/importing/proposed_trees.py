"""A drafted tree or a starter tree, as an admin kept, renamed, merged and dropped its topics, becomes one import."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from classifier.words import base_language, fold
from legalindex.accounts.models import User
from legalindex.formats.parsed import ParsedTopic, ParsedTree
from legalindex.importing.records import Outcome
from legalindex.importing.trees import import_topics
from legalindex.jobs.models import Job
from legalindex.legislation.services import changing_library
from legalindex.topics import starters
from legalindex.topics.edits import LONGEST_DESCRIPTION, LONGEST_LABEL, free_key
from legalindex.topics.loading import as_parsed_tree
from legalindex.topics.locks import lock_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, read_tree_now


@dataclass(frozen=True)
class ProposedTree:
    # What the list of imports will call it.
    name: str
    language: str
    # As `export topics` writes them, on two levels, and each parent before its children.
    topics: list[dict[str, Any]]


@dataclass(frozen=True)
class TopicChoice:
    """What an admin wants for a proposed topic. None leaves a field as it was proposed."""

    label: str | None = None
    description: str | None = None
    drop: bool = False
    # The id of another proposed topic of the same level.
    merge_into: str | None = None


def drafted_tree(index: Index, job: Job) -> ProposedTree:
    return ProposedTree(_("Topics drafted from the acts"), language_of_acts(index), job.result["topics"])


def starter_tree(name: str, language: str) -> ProposedTree:
    starter = starters.starter(name, language)
    return ProposedTree(_("%s (model-written)") % starter.title, language, starter.topics)


def language_of_acts(index: Index) -> str:
    languages = index.codes.exclude(language="").values_list("language").annotate(acts=Count("pk"))
    return next((language for language, _acts in languages.order_by("-acts", "language")[:1]), "")


def starter_language(index: Index) -> str:
    """Scope notes work best in the language of the acts."""
    wanted = (base_language(language) for language in (language_of_acts(index), get_language() or ""))
    return next((language for language in wanted if language in starters.LANGUAGES), starters.LANGUAGES[0])


@changing_library()
def import_proposed(*, index: Index, proposed: ProposedTree, choices: Mapping[str, TopicChoice], by: User) -> Outcome:
    """Only adds topics, and changes none that the index has. A form that is sent twice adds them once.

    A branch with the name of one of the tree's top branches adds its topics to that one.
    """
    kept = _kept_topics(proposed, choices)
    lock_tree(index)
    tree = read_tree_now(Index.objects.get(pk=index.pk))
    if set(_places(kept)) <= {_place_in(tree, topic.key) for topic in tree.below()}:
        return Outcome([_("The tree has all these topics already, so nothing changed.")])
    top = {fold(topic.label): topic for topic in tree.children()}
    parents = {topic.parent for topic in kept}
    keys: dict[str | None, str] = {}
    taken, added = set(tree.by_key), []
    for topic in kept:
        parent = keys.get(topic.parent)
        siblings = tree.children(tree.by_key[parent]) if parent in tree.by_key else [] if parent else top.values()
        namesake = next((each for each in siblings if fold(each.label) == fold(topic.label)), None)
        if namesake and topic.key in parents and tree.children(namesake):
            keys[topic.key] = namesake.key
        elif namesake:
            raise _refusal(_('The tree already has a topic "%s". Untick the new one, or rename it.') % topic.label)
        else:
            taken.add(keys.setdefault(topic.key, free_key(topic.label, taken)))
            added.append(replace(topic, key=keys[topic.key], parent=parent))
    joined = [topic for topic in as_parsed_tree(tree).topics if topic.key in keys.values()]
    rows = [ParsedTopic(each.key, None, each.label, each.description, synonyms=each.synonyms) for each in joined]
    parsed = ParsedTree([*rows, *added], language="" if top else base_language(proposed.language))
    return import_topics(parsed=parsed, slug=index.slug, by=by, file_name=proposed.name)


def _kept_topics(proposed: ProposedTree, choices: Mapping[str, TopicChoice]) -> list[ParsedTopic]:
    """A dropped branch leaves its topics at the top, and a branch that is left without topics goes too."""
    lines = {line["id"]: line for line in proposed.topics}
    if unknown := choices.keys() - lines.keys():
        raise _refusal(_('"%s" is not one of the proposed topics.') % min(unknown))
    choices = {key: choices.get(key, TopicChoice()) for key in lines}
    topics = {key: _reworded(line, choices[key]) for key, line in lines.items()}
    heirs = {key: _heir(key, topics, choices) for key in topics}
    for key, heir in heirs.items():
        if heir and heir != key:
            _absorb(topics[heir], topics[key])
    leaves = [topic for key, topic in topics.items() if topic.parent and heirs[key] == key]
    for leaf in leaves:
        leaf.parent = heirs[leaf.parent or ""]
    parents = {leaf.parent for leaf in leaves}
    kept = [*(topic for key, topic in topics.items() if key in parents), *leaves]
    if not kept:
        raise _refusal(_("Keep at least one topic."))
    places = Counter((topic.parent, fold(topic.label)) for topic in kept)
    if twin := next((topic for topic in kept if places[topic.parent, fold(topic.label)] > 1), None):
        raise _refusal(_('Two topics called "%s" would stand side by side. Merge them, or rename one.') % twin.label)
    return kept


def _reworded(line: dict[str, Any], choice: TopicChoice) -> ParsedTopic:
    label = " ".join((choice.label or "").split()) or line["label"]
    description = line["description"] if choice.description is None else choice.description.strip()
    if len(label) > LONGEST_LABEL or len(description) > LONGEST_DESCRIPTION:
        raise _refusal(_('The name or the scope note of "%s" is too long.') % line["label"])
    return ParsedTopic(line["id"], line["parent"], label, description)


def _heir(key: str, topics: Mapping[str, ParsedTopic], choices: Mapping[str, TopicChoice]) -> str | None:
    """The topic that takes this one's place: itself, the last in a chain of merges, or none."""
    chain = [key]
    while target := choices[chain[-1]].merge_into:
        names = {"topic": topics[chain[-1]].label, "other": topics[target].label if target in topics else target}
        if target not in topics or bool(topics[target].parent) != bool(topics[key].parent):
            raise _refusal(_('"%(topic)s" cannot be merged: no topic of its level is called "%(other)s".') % names)
        if target in chain:
            raise _refusal(_('"%(topic)s" cannot be merged into "%(other)s", which leads back to it.') % names)
        if choices[target].drop and not choices[target].merge_into:
            raise _refusal(_('"%(topic)s" cannot be merged into "%(other)s", which is dropped.') % names)
        chain.append(target)
    return None if choices[chain[-1]].drop else chain[-1]


def _absorb(heir: ParsedTopic, merged: ParsedTopic) -> None:
    if fold(merged.label) not in map(fold, [heir.label, *heir.synonyms]):
        heir.synonyms += (merged.label,)
    if merged.description not in heir.description:
        heir.description = "\n".join(filter(None, [heir.description, merged.description]))


def _places(topics: list[ParsedTopic]) -> Iterable[str]:
    labels: dict[str | None, str] = {topic.key: topic.label for topic in topics}
    return (fold(" › ".join(filter(None, [labels.get(topic.parent), topic.label]))) for topic in topics)


def _place_in(tree: Tree, key: str) -> str:
    topic = tree.by_key[key]
    return fold(" › ".join(each.label for each in [*tree.ancestors(topic), topic]))


def _refusal(reason: str) -> ValidationError:
    return ValidationError(f"{reason} {_('Nothing was imported.')}")
