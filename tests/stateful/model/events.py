"""What can happen to a unit. Its state is found by playing, in order, the events that were not taken back."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Event:
    # The number of the step that made it.
    at: int
    unit: str
    taken_back: bool = field(default=False, kw_only=True)


@dataclass(eq=False)
class Filing(Event):
    topics: frozenset[str]
    # The unit's text at the time.
    text: object

    def chosen_at(self, topic):
        return self.at


class Row(Filing):
    origin = "imported"
    expert = None

    def play(self, state):
        if state.standing is None or (isinstance(state.standing, Row) and state.standing.topics != self.topics):
            state.standing = self


@dataclass(eq=False)
class Answer(Filing):
    origin = "expert"
    expert: str
    binding: bool = True
    # For a second answer in double review, the first.
    first: "Answer | None" = None

    def play(self, state):
        state.asked, state.replies, state.second_look = [], [], False
        state.standing, state.waiting = (self, None) if self.binding else (state.standing, self)


class Tick(Answer):
    """A first topic, from an expert who was asked about that topic only. It answers nothing else that was asked."""

    def play(self, state):
        state.standing, state.waiting = (self, None) if self.binding else (state.standing, self)


@dataclass(eq=False)
class Addition(Answer):
    """One topic more. It is no review of the others, and answers nothing that was asked."""

    added_to: Filing | None = None

    def chosen_at(self, topic):
        return self.added_to.chosen_at(topic) if topic in self.added_to.topics else self.at

    def play(self, state):
        state.standing = self


class Guess(Filing):
    origin = "machine"

    def play(self, state):
        state.guess = self


@dataclass(eq=False)
class Referral(Event):
    kind: str
    # What a colleague answered.
    reply: str | None = None
    # For a proposal: whether an admin has accepted or declined it.
    settled: bool = False

    def play(self, state):
        state.asked.append(self)


@dataclass(eq=False)
class Reply(Event):
    referral: Referral
    accepted: bool = False

    def play(self, state):
        state.asked = [each for each in state.asked if each is not self.referral]
        state.replies.append(self)


class SecondLook(Event):
    def play(self, state):
        state.second_look = True


@dataclass
class UnitState:
    standing: Filing | None = None
    # An answer in double review that does not bind yet.
    waiting: Answer | None = None
    guess: Guess | None = None
    asked: list[Referral] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    second_look: bool = False
