"""All that the model knows, and what users should see of it. `actions.py` has the ways in which it changes."""

from tests.stateful.model.events import Addition, Row, Tick, UnitState
from tests.stateful.model.library import FILED_AT_START, act_of, acts_at_start, article_of, paragraphs_of
from tests.stateful.model.tree import TopicTree

ADMIN = "admin"
EXPERTS = ["ann", "bob", "cas", ADMIN]
# What experts say with a flag or a proposal.
EXPLANATION = "Nothing fits."


class World:
    def __init__(self):
        self.tree = TopicTree()
        self.acts = acts_at_start()
        self.events = [Row(0, unit, frozenset(topics), self.text(unit)) for unit, topics in FILED_AT_START.items()]
        # Whether each import is in effect, by the step that made it.
        self.imports = {0: True}
        self.leaves_only, self.branches_allowed_by = True, None
        self.double_review = self.published = False
        # What each open page showed of its unit, by the step that opened it.
        self.tabs = {}

    def indexed_acts(self):
        return {key: act for key, act in self.acts.items() if act.joined_by is not None}

    def article(self, unit):
        """As it is in force in the index, or None."""
        act = self.indexed_acts().get(act_of(unit))
        return next((each for each in act.articles if each.name == article_of(unit)), None) if act else None

    def text(self, unit):
        paragraphs, label = self.article(unit).paragraphs, unit.partition("/")[2]
        return paragraphs[int(label) - 1] if label else paragraphs

    def live_units(self):
        return [
            unit
            for act in self.indexed_acts().values()
            for article in act.articles
            for unit in [article.name, *(paragraphs_of(article) if article.name in act.split else ())]
        ]

    def in_effect(self, kind, unit=None):
        return [e for e in self.events if isinstance(e, kind) and not e.taken_back and unit in (None, e.unit)]

    def made_at(self, at, kind):
        return [event for event in self.events if event.at == at and isinstance(event, kind)]

    def state(self, unit):
        state = UnitState()
        for event in self.in_effect(object, unit):
            event.play(state)
        return state

    def is_out(self, unit):
        if unit not in self.live_units():
            return True
        state = self.state(unit)
        return unit in self.acts[act_of(unit)].split and not (state.standing or state.waiting)

    def units(self):
        return [unit for unit in self.live_units() if not self.is_out(unit)]

    def heirs(self, topics):
        return {self.tree.now.heir(key) for key in topics} - {None}

    def is_fileable(self, key):
        return key is not None and not (self.leaves_only and self.tree.now.children(key))

    def must_be_refiled(self, key, chosen_at):
        heir = self.tree.now.heir(key)
        if not self.is_fileable(heir):
            return True
        return bool(self.tree.now.children(heir)) and chosen_at < (self.tree.now[heir, "divided"] or 0)

    def before_additions(self, filing):
        while isinstance(filing, Addition):
            filing = filing.added_to
        return filing

    def keeps_reversed_topics(self, addition):
        origin, without = self.before_additions(addition), UnitState()
        for row in self.in_effect(Row, addition.unit):
            row.play(without)
        vouched = without.standing.topics if without.standing else set()
        return origin.taken_back and bool(origin.topics & addition.topics - vouched)

    def recheck(self, unit):
        state = self.state(unit)
        standing = state.standing
        reasons = {
            "amended": standing and standing.text != self.text(unit),
            "tree": standing and any(self.must_be_refiled(key, standing.chosen_at(key)) for key in standing.topics),
            "reversed": isinstance(standing, Addition) and self.keeps_reversed_topics(standing),
            "second-look": standing and state.second_look,
            "returned": any(reply.accepted or not standing for reply in state.replies),
            "partial": isinstance(self.before_additions(standing), Tick),
        }
        return next((reason for reason, applies in reasons.items() if applies), "")

    def stage(self, unit):
        state = self.state(unit)
        stages = {
            "inbox": state.asked,
            "double_review": state.waiting,
            "sent_back": self.recheck(unit),
            "settled": state.standing,
        }
        return next((stage for stage, applies in stages.items() if applies), "undecided")

    def entries(self, *, visitor=False):
        """Rows of (unit, topic, origin)."""
        found = set()
        for unit in self.units():
            state = self.state(unit)
            filing = state.standing or state.guess
            if filing and (not visitor or self.acts[act_of(unit)].is_public()):
                topics = [key for key in self.heirs(filing.topics) if state.standing or self.is_fileable(key)]
                found |= {(unit, key, filing.origin) for key in topics}
        return found

    def listings(self, *, visitor=False):
        """The units under each topic and its subtopics."""
        entries = self.entries(visitor=visitor)
        families = {key: self.tree.now.family(key) for key in self.tree.now.live()}
        return {key: {unit for unit, topic, _ in entries if topic in family} for key, family in families.items()}

    def counts(self, *, visitor=False):
        """For each topic, how many units it has, and how many of those the machine filed."""
        guessed = {unit for unit, _topic, origin in self.entries() if origin == "machine"}
        return {key: (len(units), len(units & guessed)) for key, units in self.listings(visitor=visitor).items()}

    def next_for(self, expert):
        """The units of which the queue must give this expert one."""
        second_answers, sent_back, undecided, ticked = [], [], [], []
        for unit in self.units():
            state, stage = self.state(unit), self.stage(unit)
            if stage == "double_review" and not state.waiting.first and state.waiting.expert != expert:
                second_answers.append(unit)
            elif stage == "sent_back" and self.recheck(unit) == "partial":
                ticked.append(unit)
            elif stage == "sent_back" and not (self.recheck(unit) == "second-look" and state.standing.expert == expert):
                sent_back.append(unit)
            elif stage == "undecided":
                undecided.append(unit)
        return second_answers or sent_back or undecided or ticked

    def topic_page(self, key, *, visitor):
        """The units that it lists, in order. None if this viewer cannot open it."""
        if visitor and not self.published:
            return None
        listed = self.listings(visitor=visitor).get(self.tree.now.heir(key), ())
        return sorted((unit for unit in self.live_units() if unit in listed), key=act_of)

    def view(self):
        """`Site.view` reads the same from the product."""
        tree, units = self.tree.now, self.units()
        numbers = {each.name: n for act in self.acts.values() for n, each in enumerate(act.articles, 1)}
        return {
            "tree": {
                key: (tree[key, "parent"], tree[key, "label"], tree[key, "note"], tree.listed(key, "synonym"))
                for key in tree.live()
            },
            "leaves only": self.leaves_only,
            "acts": set(self.acts),
            "acts in the index": set(self.indexed_acts()),
            "changes": {change for act in self.acts.values() for change in act.changes()},
            "numbers": {unit: numbers[article_of(unit)] for unit in units},
            "queue": {unit: (self.stage(unit), self.recheck(unit)) for unit in units},
            "inbox": {referral.at for unit in units for referral in self.state(unit).asked},
            "entries": self.entries(),
            "counts": self.counts(),
            "visitors' entries": self.entries(visitor=True) if self.published else None,
            "visitors' counts": self.counts(visitor=True) if self.published else None,
        }
