"""What every reader of trees ends with: one home for each topic, parents first, no loop."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from legalindex.formats import limits
from legalindex.formats.keys import slug
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree


def parents_first(topics: dict[str, ParsedTopic], places: dict[str, str]) -> list[ParsedTopic]:
    """The topics in outline order, siblings as in the file. Refuses a missing parent and a loop."""
    children = defaultdict(list)
    for topic in topics.values():
        if len(topic.key) > limits.MAX_KEY_LENGTH:
            raise FormatError(
                gettext(
                    "{place}: the id is longer than {limit} characters. Shorten it.",
                    place=places[topic.key],
                    limit=limits.MAX_KEY_LENGTH,
                )
            )
        for parent in filter(None, (topic.parent, *topic.other_parents)):
            if parent not in topics:
                raise FormatError(
                    gettext(
                        '{place}: "{label}" has parent "{parent}", but no row has that id. Add a row for {parent} or '
                        "correct the parent column, then import again.",
                        place=places[topic.key],
                        label=topic.label,
                        parent=parent,
                    )
                )
        children[topic.parent].append(topic)
    _refuse_loops(topics, places)
    ordered = []
    waiting = [(topic, 1) for topic in reversed(children[None])]
    while waiting:
        topic, depth = waiting.pop()
        limits.check_count(depth, limits.MAX_TOPIC_DEPTH, gettext_noop("levels of topics"), places[topic.key])
        topic.see_also = tuple(key for key in topic.see_also if key in topics and key != topic.key)
        ordered.append(topic)
        waiting += [(child, depth + 1) for child in reversed(children[topic.key])]
    return ordered


def _refuse_loops(topics: dict[str, ParsedTopic], places: dict[str, str]) -> None:
    parents = {key: filter(None, (topic.parent, *topic.other_parents)) for key, topic in topics.items()}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as cycle:
        loop = cycle.args[1]
        shown = " › ".join(topics[key].label for key in loop[:8])
        raise FormatError(
            gettext(
                '{place}: "{label}" is under itself: its parents form a loop ({shown}). Correct the parent of one of '
                "them, then import again.",
                place=places[loop[0]],
                label=topics[loop[0]].label,
                shown=shown,
            )
        ) from None


def set_parents(topic: ParsedTopic, parents: Sequence[str]) -> None:
    """The first is its home."""
    unique = list(dict.fromkeys(parents))
    topic.parent, topic.other_parents = (unique[0] if unique else None), tuple(unique[1:])


@dataclass
class Branches:
    """Builds a tree from paths of labels, for files that give no id to some topics or to any."""

    topics: dict[tuple[str, ...], ParsedTopic] = field(default_factory=dict)
    places: dict[tuple[str, ...], str] = field(default_factory=dict)

    def add(self, steps: Sequence[ParsedTopic], place: str) -> ParsedTopic:
        """`steps` lead from the top down to one topic, which is returned. Those already there are shared."""
        limits.check_count(len(steps), limits.MAX_TOPIC_DEPTH, gettext_noop("levels of topics"), place)
        limits.check_count(len(self.topics), limits.MAX_TOPICS, gettext_noop("topics"), place)
        path: tuple[str, ...] = ()
        for step in steps:
            path += (step.key or step.label.casefold(),)
            self.topics.setdefault(path, step)
            self.places.setdefault(path, place)
        return self.topics[path]

    def tree(self) -> ParsedTree:
        has_ids = any(topic.key for topic in self.topics.values())
        taken = {topic.key for topic in self.topics.values()}
        namesakes: Counter[str] = Counter()
        topics: dict[str, ParsedTopic] = {}
        places: dict[str, str] = {}
        for path, topic in self.topics.items():
            if not topic.key:
                topic.key = stem = slug(topic.label)[:80]
                while topic.key in taken:
                    namesakes[stem] += 1
                    topic.key = f"{stem}-{namesakes[stem] + 1}"
                taken.add(topic.key)
            parents = [self.topics[path[:-1]].key] if path[:-1] else []
            add_topic(topics, places, topic, parents, self.places[path])
        return ParsedTree(parents_first(topics, places), has_ids=has_ids)


def add_topic(
    topics: dict[str, ParsedTopic], places: dict[str, str], topic: ParsedTopic, parents: Sequence[str], place: str
) -> None:
    """A topic that comes again under the same id and label gains a further parent."""
    first = topics.setdefault(topic.key, topic)
    if first.label != topic.label or len({first.description, topic.description} - {""}) > 1:
        raise FormatError(
            gettext(
                '{place}: the id "{key}" is also used at {other}. Give each topic its own id.',
                place=place,
                key=topic.key,
                other=places[topic.key],
            )
        )
    first.description = first.description or topic.description
    known = [] if first is topic else [first.parent, *first.other_parents]
    set_parents(first, [parent for parent in (*known, *parents) if parent])
    places.setdefault(topic.key, place)


def main_language(counts: Counter[str], wanted: str, name: str) -> str:
    """The language that most labels have, unless another was asked for. The empty one stands for "not stated"."""
    if wanted and counts[wanted]:
        return wanted
    if wanted and counts and not counts[""]:
        raise FormatError(
            gettext(
                '{name} has no labels in the language "{wanted}". Choose from: {languages}.',
                name=name,
                wanted=wanted,
                languages=", ".join(sorted(counts)),
            )
        )
    most = max(counts.values(), default=0)
    # In a thesaurus of many languages, which one has a few labels more is an accident.
    complete = [language for language, count in counts.items() if count >= 0.9 * most]
    return min(complete, key=lambda language: (language != "", language != "en", -counts[language]), default="")
