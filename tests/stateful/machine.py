"""Applies each action to the model and to the product, and compares the two."""

import random
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import transaction

from tests.stateful.model.actions import Model
from tests.stateful.model.refusal import Refused
from tests.stateful.model.world import EXPERTS


class Difference(AssertionError):
    def __init__(self, subject, expected, found):
        if isinstance(expected, dict) and isinstance(found, dict):
            keys = [key for key in expected | found if expected.get(key) != found.get(key)]
            expected, found = ({key: side.get(key) for key in keys} for side in (expected, found))
        elif isinstance(expected, set) and isinstance(found, set):
            expected, found = sorted(expected - found), sorted(found - expected)
        super().__init__(f"{subject}\n    the model:   {expected}\n    the product: {found}")
        self.subject = subject


class Action(NamedTuple):
    at: int
    name: str
    arguments: dict

    def __str__(self):
        return f"{self.at:3}. {self.name}({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"


class Run:
    def __init__(self, site, seed, *, rewinds=False):
        self.site, self.model, self.seed, self.random = site, Model(), seed, random.Random(seed)
        # A run that rewinds does only what can be taken back, and each step says how in `take_backs`.
        self.rewinds, self.take_backs = rewinds, []
        self.actions = []

    @property
    def at(self):
        """The number of the next action."""
        return len(self.actions) + 1

    def do(self, name, **arguments):
        """Returns the action's number, or None if it was rightly refused."""
        action = Action(self.at, name, arguments)
        done = self.apply(action)
        self.compare(action.at)
        return action.at if done else None

    def to_take_back(self, name, **arguments):
        self.take_backs.append(lambda: self.do(name, **arguments))

    def rewind(self):
        for take_back in reversed(self.take_backs):
            take_back()
        _compare_views(Model().view(), self.site.view(), "back at the start: ")

    def apply(self, action):
        self.actions.append(action)
        expected = _refusal(self.model, action, Refused)
        # A page answers 404 where a row is gone.
        found = _refusal(self.site, action, (ValidationError, ObjectDoesNotExist))
        self.site.refresh()
        if (expected is None) != (found is None):
            raise Difference(f"whether {action.name} is refused", expected, found)
        return found is None

    def compare(self, at):
        model, site = self.model, self.site
        _compare_views(model.view(), site.view())
        # Pages are slow, so each step reads one. The choice is the same when the step is played again.
        chance = random.Random(f"{self.seed} {at}")
        expert, visitor = chance.choice(EXPERTS), chance.random() < (0.5 if model.published else 0.1)
        if (given := site.next_for(expert)) not in (allowed := model.next_for(expert) or [None]):
            raise Difference(f"what the queue gives {expert}", allowed, given)
        filled = [key for key, units in model.listings().items() if units]
        key = chance.choice(filled if filled and chance.random() < 0.7 else model.tree.now.topics())
        if (expected := model.topic_page(key, visitor=visitor)) != (found := site.topic_page(key, visitor=visitor)):
            raise Difference(f"the page of {key}{' for a visitor' * visitor}", expected, found)


@contextmanager
def rolled_back(site, seed, *, rewinds=False):
    try:
        with transaction.atomic():
            yield Run(site, seed, rewinds=rewinds)
            transaction.set_rollback(True)
    finally:
        site.start_over()


def shortened(site, seed, actions, difference):
    """Leaves out each action without which the last one still shows this difference."""
    # An edition is written from the one before it, so those stay.
    for spare in [action for action in reversed(actions[:-1]) if action.name not in ("import_edition", "reverse")]:
        fewer = [action for action in actions if action is not spare]
        # An action may need what the spare one made, and then fails in any way.
        with suppress(Exception), rolled_back(site, seed) as run:
            for action in fewer[:-1]:
                run.apply(action)
            try:
                run.apply(fewer[-1])
                run.compare(fewer[-1].at)
            except Difference as again:
                if again.subject == difference.subject and "does not exist" not in str(again):
                    actions, difference = fewer, again
    return actions, difference


def _refusal(target, action, refusals):
    try:
        getattr(target, action.name)(action.at, **action.arguments)
    except refusals as refusal:
        return str(refusal)
    return None


def _compare_views(expected, found, prefix=""):
    for subject in expected:
        if expected[subject] != found[subject]:
            raise Difference(prefix + subject, expected[subject], found[subject])
