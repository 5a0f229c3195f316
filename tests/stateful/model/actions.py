"""What each action should do, or why it should be refused. `at` is the number of the step, and names what it makes."""

from tests.stateful.model.events import Addition, Answer, Guess, Referral, Reply, Row, SecondLook, Tick
from tests.stateful.model.library import Act, Edition, act_of, paragraphs_of
from tests.stateful.model.refusal import refuse_if
from tests.stateful.model.world import ADMIN, EXPLANATION, World


class Model(World):
    # Deciding

    def open_tab(self, at, unit):
        refuse_if(unit not in self.live_units(), "it is not in the index")
        self.tabs[at] = (unit, self._shown(unit))

    def decide(self, at, expert, unit, topics, tab=None):
        answer = self._answer(at, expert, unit, topics)
        refuse_if(tab and self.tabs[tab] != (unit, self._shown(unit)), "the page is stale")
        self.events.append(answer)

    def decide_again(self, at, decision, topics):
        """The same form, sent twice."""
        (answer,) = self.made_at(decision, Answer)
        refuse_if(answer.topics != set(topics), "the token was used for another answer")

    def file_in_bulk(self, at, expert, filings):
        self.events += [self._answer(at, expert, unit, topics) for unit, topics in filings.items()]

    def teach_topic(self, at, expert, topic, units):
        self.add_topic(at, expert, topic, units)

    def add_topic(self, at, expert, topic, units):
        tree, answers = self.tree.now, []
        refuse_if(not tree.is_live(topic), "it is not in use")
        was_split = [key for key in tree.above(topic) if tree[key, "divided"] or self.leaves_only]
        for unit in units:
            state = self.state(unit)
            if (standing := state.standing) and topic in self.heirs(standing.topics):
                continue
            refuse_if(state.waiting, "it is in double review")
            answer = self._answer(at, expert, unit, [topic])
            if standing:
                kept = {key for key in standing.topics if tree.heir(key) not in was_split}
                answer = Addition(at, unit, answer.topics | kept, standing.text, expert, added_to=standing)
            else:
                answer = Tick(at, unit, answer.topics, answer.text, expert, answer.binding)
            answers.append(answer)
        self.events += answers

    def undo(self, at, decision):
        """One decision or a whole batch."""
        answers = [answer for answer in self.made_at(decision, Answer) if not answer.taken_back]
        for answer in answers:
            self._check_undo(answer)
        for answer in answers:
            answer.taken_back = True

    def undo_one_of_batch(self, at, decision, unit):
        (answer,) = [each for each in self.made_at(decision, Answer) if each.unit == unit]
        if not answer.taken_back:
            self._check_undo(answer)
            answer.taken_back = True

    def set_double_review(self, at, on):
        self.double_review = on

    def waive_second_answers(self, at):
        for unit in self.units():
            if self.stage(unit) == "double_review" and not (answer := self.state(unit).waiting).first:
                answer.binding = True

    def ask_second_look(self, at, units):
        self.events += [SecondLook(at, u) for u in units if u in self.live_units() and self.state(u).standing]

    def split_article(self, at, unit):
        refuse_if(not (article := self.article(unit)), "it is repealed")
        if unit not in (split := self.acts[act_of(unit)].split):
            refuse_if(not paragraphs_of(article), "it has one paragraph")
            refuse_if(self.state(unit).waiting, "it is in double review")
            split.add(unit)

    def join_article(self, at, unit):
        if unit in (split := self.acts[act_of(unit)].split):
            for state in map(self.state, paragraphs_of(self.article(unit))):
                refuse_if(state.standing or state.waiting or state.asked, "a paragraph is filed or in the inbox")
            split.remove(unit)

    def _shown(self, unit):
        state = self.state(unit)
        return state.standing, state.waiting, self.article(unit)

    def _answer(self, at, expert, unit, topics):
        refuse_if(unit not in self.live_units(), "it is not in the index")
        refuse_if(not all(self.is_fileable(self.tree.now.heir(key)) for key in topics), "a topic is closed to filing")
        state = self.state(unit)
        answer, waiting = Answer(at, unit, frozenset(topics), self.text(unit), expert), state.waiting
        if waiting is None:
            decided = state.standing and not isinstance(self.before_additions(state.standing), Tick)
            answer.binding = bool(decided) or not self.double_review
        elif waiting.first:
            refuse_if(expert != ADMIN and expert in (waiting.expert, waiting.first.expert), "a party cannot rule")
        elif waiting.expert == expert:
            answer.binding = False
        else:
            answer.first, answer.binding = waiting, self.heirs(waiting.topics) == self.heirs(topics)
        return answer

    def _check_undo(self, answer):
        refuse_if(answer is not self.in_effect(Answer, answer.unit)[-1], "it was decided again")
        refuse_if(answer.first, "a second answer is final")

    # The inbox

    def refer(self, at, expert, unit, kind):
        refuse_if(self.is_out(unit), "it is not to be filed")
        self.events.append(Referral(at, unit, kind))

    def withdraw_referral(self, at, referral):
        (asked,) = self.made_at(referral, Referral)
        if not asked.taken_back:
            refuse_if(self.is_out(asked.unit) or asked not in self.state(asked.unit).asked, "it is not open")
            asked.taken_back = True

    def reply(self, at, referral, text):
        (asked,) = self.made_at(referral, Referral)
        refuse_if(asked.taken_back, "it was withdrawn")
        if asked.reply is None:
            asked.reply = text
            self.events.append(Reply(at, asked.unit, asked))
        refuse_if(asked.reply != text, "it has another answer")

    def settle_proposal(self, at, referral, topic, parent=None):
        """Declines it without a topic. A topic that the tree lacks is added."""
        (asked,) = self.made_at(referral, Referral)
        refuse_if(asked.taken_back or asked.settled, "it was withdrawn or settled")
        if topic and topic not in self.tree.now.topics():
            self.tree.add(at, topic, parent, note=EXPLANATION)
        asked.settled, asked.reply = True, asked.reply or ""
        self.events.append(Reply(at, asked.unit, asked, accepted=bool(topic)))

    # The machine

    def file_provisionally(self, at, unit, topics):
        refuse_if(unit not in self.live_units(), "it is not in the index")
        state = self.state(unit)
        if self.acts[act_of(unit)].closed_to_machine or not (state.guess or not (state.standing or self.is_out(unit))):
            return
        self._forget(Guess, lambda guess: guess.unit == unit)
        if sure := frozenset(filter(self.is_fileable, self.heirs(topics))):
            self.events.append(Guess(at, unit, sure, self.article(unit)))

    def withdraw_provisional(self, at, act=None):
        self._forget(Guess, lambda guess: act in (None, act_of(guess.unit)))
        for key in [act] if act else self.acts:
            self.acts[key].closed_to_machine = bool(act)

    # The tree

    def edit_tree(self, at, edit, **arguments):
        getattr(self.tree, edit)(at, **arguments)

    def undo_edit(self, at, edit):
        self.tree.undo(at, edit)

    def reorder_and_undo(self, at, key, position):
        refuse_if(not self.tree.now.is_live(key), "it is not in use")

    def set_leaves_only(self, at, on):
        self.leaves_only, self.branches_allowed_by = on, None

    # Imports

    def import_sheet(self, at, filings):
        self.imports[at] = True
        for act in (self.acts[act_of(unit)] for unit in filings):
            if act.joined_by is None:
                act.joined_by, act.withheld = at, self.published and act.published
        self._record_rows(at, filings)

    def import_edition(self, at, act, articles, filings, older=False, with_note=False, confirming=None):
        self.imports[at] = True
        editions = self.acts.setdefault(act, Act([], joined_by=at, lasting=False)).editions
        editions.insert(0 if older else len(editions), Edition(at, articles))
        self._forget_guesses_on_other_wordings()
        self._record_rows(at, filings)

    def reverse(self, at, source):
        self.imports[source] = False
        rows = self.made_at(source, Row)
        for row in rows:
            row.taken_back = True
        for key, act in list(self.acts.items()):
            own = [edition for edition in act.editions if edition.source == source]
            if not (own or act.joined_by == source or any(act_of(row.unit) == key for row in rows)):
                continue
            if own and len(act.editions) > 1:
                act.editions.remove(own[0])
            if act.joined_by and not self.imports[act.joined_by] and not self._is_built_on(key):
                self._remove_from_index(key)
        self._forget_guesses_on_other_wordings()
        unwanted = self.branches_allowed_by and not self.imports[self.branches_allowed_by]
        if unwanted and not any(map(self._needs_branches, self.in_effect((Row, Answer)))):
            self.set_leaves_only(at, True)

    def _record_rows(self, at, filings):
        rows = [Row(at, unit, frozenset(topics), self.text(unit)) for unit, topics in filings.items()]
        self.events += rows
        if self.leaves_only and any(map(self._needs_branches, rows)):
            self.leaves_only, self.branches_allowed_by = False, at

    def _needs_branches(self, filing):
        """A file that names a topic which was split is merely out of date. An expert who does so later means it."""
        tree = self.tree.now
        times = [tree[key, "divided"] for key in filing.topics if tree.children(key)]
        return any(not divided or (filing.expert and divided < filing.at) for divided in times)

    def _is_built_on(self, key):
        amended = any(edition.source and self.imports[edition.source] for edition in self.acts[key].editions)
        return amended or any(act_of(filing.unit) == key for filing in self.in_effect((Row, Answer)))

    def _remove_from_index(self, key):
        self._forget(object, lambda event: act_of(event.unit) == key)
        self.tabs = {at: tab for at, tab in self.tabs.items() if act_of(tab[0]) != key}
        act = self.acts[key]
        act.joined_by, act.withheld, act.split = None, False, set()
        if not act.lasting:
            del self.acts[key]

    def _forget_guesses_on_other_wordings(self):
        self._forget(Guess, lambda guess: self.article(guess.unit) not in (None, guess.text))

    def _forget(self, kind, condition):
        self.events = [event for event in self.events if not (isinstance(event, kind) and condition(event))]

    # Publishing

    def publish_index(self, at, on):
        self.published = on

    def publish_act(self, at, act, on):
        refuse_if(act not in self.indexed_acts(), "it is not in the index")
        self.acts[act].published = on
        self.acts[act].withheld &= not on

    def publish_edition(self, at, act, source, on):
        editions = [each for each in self.acts[act].editions if each.source == source] if act in self.acts else []
        refuse_if(not editions, "it was reversed")
        editions[0].published = on
