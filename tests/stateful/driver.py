"""Does to the product what `model/actions.py` does to the model, and reads back what users would see."""

import datetime
import hashlib
import re
import uuid
from dataclasses import astuple
from functools import partial
from unittest import mock

from django.contrib.auth.models import AnonymousUser
from django.test import Client

from legalindex.accounts.models import Role
from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.importing import drafts, reversals, uploads
from legalindex.importing.codes import import_codes
from legalindex.importing.sheets import FilingImport
from legalindex.indexing.filing import adding, decisions, parts, undoing
from legalindex.indexing.filing import tree_edits as tree
from legalindex.indexing.models import Decision, Referral, Unit
from legalindex.indexing.quality import agreement, provisional
from legalindex.indexing.quality import settings as review_settings
from legalindex.indexing.queue import inbox, next_unit, proposals
from legalindex.indexing.queue import second_looks as rechecks
from legalindex.indexing.reading.counts import Filings
from legalindex.indexing.reading.visibility import entries_in
from legalindex.jobs.kinds import ignore_progress
from legalindex.learning.teaching import teach_topic
from legalindex.legislation.access import codes_named
from legalindex.legislation.models import Change, Code, Edition, Import, Placement
from legalindex.publishing import services as publishing
from legalindex.topics import edits
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from tests import library
from tests.reviewing import suggest
from tests.stateful.model.library import FILED_AT_START, act_of, acts_at_start, article_of
from tests.stateful.model.tree import START
from tests.stateful.model.world import ADMIN, EXPERTS, EXPLANATION

FIRST_DAY = datetime.date(2000, 1, 1)
_LISTED = re.compile(r"<h3><a [^>]*>[^<]*?(\w+\.\d+)(?:, paragraph (\d))?</a>")


def text_of(article):
    """Articles share no words. Variants 0 and 1 differ in one word of nine; 2 and 3 are another such pair."""

    def word(*seed):
        return "".join(chr(ord("a") + byte % 26) for byte in hashlib.sha256(repr(seed).encode()).digest()[:7])

    lines = [
        " ".join(
            [
                *(word(article.name, n, place, variant // 2) for place in range(8)),
                word(article.name, n, "variant", variant),
            ]
        )
        for n, variant in enumerate(article.paragraphs)
    ]
    return "\n".join(f"{n}. {line}." for n, line in enumerate(lines, 1)) if len(lines) > 1 else f"{lines[0]}."


def name_of(heading, part):
    """An article's heading is its name in the model."""
    return f"{heading}/{part}" if part else heading


class Site:
    def __init__(self):
        topics = "id,parent,label\n" + "".join(f"{key},{parent or ''},{key}\n" for key, parent in START.items())
        self.index = library.make_index(topics=topics, codes=())
        self.users = {name: library.make_user(Role.ADMIN if name == ADMIN else Role.EXPERT, name) for name in EXPERTS}
        self.admin = self.users[ADMIN]
        for key, act in acts_at_start().items():
            self._import(0, key, act.articles, FILED_AT_START, index=None if act.joined_by is None else self.index)
            publishing.publish_codes(codes=Code.objects.filter(key=key), published=act.published, by=self.admin)
        self.signed_in = Client()
        self.signed_in.force_login(self.admin)
        self.start_over()

    def start_over(self):
        """Call it once the database has been rolled back to the start."""
        # What each step made or showed, by its number.
        self.made = {}
        self.refresh()

    def refresh(self):
        self.index = Index.objects.get(pk=self.index.pk)

    def unit(self, name):
        units = self.index.units.filter(placement__wording__heading=article_of(name), paragraph=name.partition("/")[2])
        return units.order_by("live", "pk").reverse()[:1].get()

    # Deciding

    def open_tab(self, at, unit):
        self.made[at] = self.index.units.get(pk=self.unit(unit).pk, live=True).revision

    def decide(self, at, expert, unit, topics, tab=None):
        self.made[at], _created = decisions.record_decision(
            unit=self.unit(unit),
            expert=self.users[expert],
            topics=topics,
            token=_token(at),
            seen=tab and self.made[tab],
        )

    def decide_again(self, at, decision, topics):
        made = Decision.objects.get(token=_token(decision))
        again, created = decisions.record_decision(unit=made.unit, expert=made.expert, topics=topics, token=made.token)
        assert (again, created) == (made, False)

    def file_in_bulk(self, at, expert, filings):
        answers = [decisions.Answer(self.unit(unit), topics) for unit, topics in filings.items()]
        decisions.record_batch(index=self.index, expert=self.users[expert], answers=answers, token=_token(at))

    def add_topic(self, at, expert, topic, units):
        seen = {self.unit(unit).pk: None for unit in units}
        adding.add_topic(index=self.index, key=topic, seen=seen, expert=self.users[expert], token=_token(at))

    def teach_topic(self, at, expert, topic, units):
        seen = {self.unit(unit).pk: None for unit in units}
        teach_topic(index=self.index, key=topic, seen=seen, words=[], expert=self.users[expert], token=_token(at))

    def undo(self, at, decision):
        if member := Decision.objects.filter(batch=_token(decision)).first():
            undoing.undo_batch(index=self.index, batch=member.batch, expert=member.expert)
        elif made := Decision.objects.filter(token=_token(decision)).first():
            undoing.undo_decision(decision=made, expert=made.expert)

    def undo_one_of_batch(self, at, decision, unit):
        made = Decision.objects.get(batch=_token(decision), unit=self.unit(unit))
        undoing.undo_decision(decision=made, expert=made.expert)

    def set_double_review(self, at, on):
        review_settings.change_settings(index=self.index, by=self.admin, double_percent=100 if on else 0)

    def waive_second_answers(self, at):
        agreement.waive_second_answers(index=self.index, by=self.admin)

    def ask_second_look(self, at, units):
        chosen = self.index.units.filter(pk__in=[self.unit(unit).pk for unit in units])
        rechecks.send_back(index=self.index, units=chosen, by=self.admin)

    def split_article(self, at, unit):
        parts.split_article(self.unit(unit))

    def join_article(self, at, unit):
        parts.join_article(self.unit(unit))

    # The inbox

    def refer(self, at, expert, unit, kind):
        asker = self.users[expert]
        inbox.refer(
            unit=self.unit(unit), expert=asker, kind=kind, token=_token(at), comment=EXPLANATION, label="Missing"
        )

    def withdraw_referral(self, at, referral):
        inbox.take_back(referral=Referral.objects.get(token=_token(referral)))

    def reply(self, at, referral, text):
        inbox.resolve(referral=Referral.objects.get(token=_token(referral)), by=self.admin, answer=text)

    def settle_proposal(self, at, referral, topic, parent=None):
        proposal, known = Referral.objects.get(token=_token(referral)).proposal, tree_of(self.index).by_key
        if topic is None or topic in known:
            inbox.settle_proposal(proposal=proposal, topic=known.get(topic), by=self.admin)
        else:
            self.made[at] = proposals.accept_proposal(proposal=proposal, by=self.admin, label=topic, parent=parent)

    # The machine

    def file_provisionally(self, at, unit, topics):
        unit = self.index.units.get(pk=self.unit(unit).pk, live=True)
        review_settings.change_settings(index=self.index, by=self.admin, provisional_percent=90)
        suggest(unit, *topics)
        # A real threshold takes dozens of spot checks. `tests/indexing/` tests how it is found.
        with mock.patch.object(provisional, "threshold_for", return_value=0.5):
            provisional.file_provisionally(self.index, [unit.pk])

    def withdraw_provisional(self, at, act=None):
        review_settings.withdraw_provisional(index=self.index, by=self.admin, code=act and Code.objects.get(key=act))

    # The tree

    def edit_tree(self, at, edit, **arguments):
        if edit == "add":
            arguments.setdefault("label", arguments["key"])
        elif edit == "split":
            arguments["parts"] = [{"label": part} for part in arguments["parts"]]
        plan = {"move": edits.change, "describe": _describe}.get(edit) or getattr(edits, edit)
        self.made[at] = tree.edit_tree(index=self.index, plan=partial(plan, **arguments), by=self.admin)

    def undo_edit(self, at, edit):
        self.made[at] = tree.undo_edit(edit=self.made[edit], by=self.admin)

    def reorder_and_undo(self, at, key, position):
        plan = partial(edits.change, key=key, position=position)
        if edit := tree.edit_tree(index=self.index, plan=plan, by=self.admin):
            tree.undo_edit(edit=edit, by=self.admin)

    def set_leaves_only(self, at, on):
        tree.set_leaves_only(self.index, on)

    # Imports

    def import_sheet(self, at, filings):
        lines = ["Act;Article;Topics"]
        for unit, topics in filings.items():
            number = Placement.objects.get(current=True, wording__heading=article_of(unit)).number
            label = unit.partition("/")[2]
            lines.append(f"{act_of(unit)};{number}{f'({label})' if label else ''};{' | '.join(topics)}")
        rows = read_filings("\n".join(lines).encode(), "sheet.csv")
        for row in rows:
            row.edition = str(Code.objects.get(key=row.code).edition_id)
        self.made[at] = FilingImport(rows, index=self.index, by=self.admin).carry_out("sheet.csv").source

    def import_edition(self, at, act, articles, filings, older=False, **more):
        self.made[at] = self._import(-at if older else at, act, articles, filings, index=self.index, **more)

    def reverse(self, at, source):
        reversals.reverse_import(source=Import.objects.get(pk=self.made[source].pk), by=self.admin)

    def _import(self, at, act, articles, filings, index, with_note=False, confirming=None):
        provisions = [
            library.article(n, text_of(each), filings.get(each.name), each.name) for n, each in enumerate(articles, 1)
        ]
        provisions += [library.article(len(articles) + 1, "[Repealed by Act 5 of 2000]")] * with_note
        codes = read_codes(library.jsonl(library.code(act, provisions, date=str(_day(at)))), "act.jsonl")
        if confirming is None:
            return import_codes(codes=codes, file_name="act.jsonl", index=index, by=self.admin, confirmed=True).source
        upload = uploads.hold_codes(codes=codes, name="act.jsonl", index=index, by=self.admin)
        (question,) = (draft := upload.drafts.get()).summary["questions"]
        assert question["name"].endswith(confirming) and question["earlier_name"].endswith(confirming)
        drafts.correct_match(draft=draft, key=question["provision"], continues=question["may_continue"])
        uploads.confirm_upload(upload=upload, by=self.admin, repeals=True)
        uploads.import_upload(ignore_progress, **upload.job.arguments)
        upload.refresh_from_db()
        return upload.source

    # Publishing

    def publish_index(self, at, on):
        publishing.publish_index(index=self.index, published=on, by=self.admin)

    def publish_act(self, at, act, on):
        codes = codes_named(self.index.codes.all(), [act])
        publishing.publish_in_index(index=self.index, codes=codes, published=on, by=self.admin)

    def publish_edition(self, at, act, source, on):
        edition = Edition.objects.get(code__key=act, in_force_from__in=[_day(source), _day(-source)])
        publishing.publish_edition(edition=edition, published=on, by=self.admin)

    # Reading

    def next_for(self, expert):
        unit = next_unit.next_unit(self.index, self.users[expert], audits=False)
        next_unit.release(self.index, self.users[expert])
        return unit and name_of(unit.placement.wording.heading, unit.paragraph)

    def topic_page(self, key, *, visitor):
        client = Client() if visitor else self.signed_in
        response = client.get(f"/indexes/{self.index.slug}/topics/{key}/", follow=True)
        if response.status_code != 200 or not response.request["PATH_INFO"].startswith("/indexes/"):
            return None
        return [name_of(*found) for found in _LISTED.findall(response.content.decode())]

    def view(self):
        index, visitor = self.index, AnonymousUser()
        columns = ("placement__wording__heading", "paragraph", "placement__number", "stage", "recheck")
        rows = index.units.exclude(stage=Unit.Stage.OUT).values_list(*columns)
        units = {name_of(heading, part): rest for heading, part, *rest in rows}
        assert len(units) == len(rows), "a unit is there twice"
        topics, is_public = tree_of(index), indexes_open_to(visitor).filter(pk=index.pk).exists()
        return {
            "tree": {
                topic.key: (
                    topic.parent_id and topics.parent(topic).key,
                    topic.label,
                    topic.description or None,
                    sorted(topic.synonyms),
                )
                for topic in topics.below()
            },
            "leaves only": index.leaves_only,
            "acts": set(Code.objects.values_list("key", flat=True)),
            "acts in the index": set(index.codes.values_list("key", flat=True)),
            "changes": {
                (abs((change.day - FIRST_DAY).days), change.placement.wording.heading, change.kind)
                for change in Change.objects.select_related("before__wording", "after__wording")
            },
            "numbers": {name: int(number) for name, (number, _stage, _recheck) in units.items()},
            "queue": {name: (Unit.Stage(stage).name.lower(), recheck) for name, (_n, stage, recheck) in units.items()},
            "inbox": {token.int for token in inbox.open_referrals(index).values_list("token", flat=True)},
            "entries": self._entries(self.admin),
            "counts": self._counts(self.admin),
            "visitors' entries": self._entries(visitor) if is_public else None,
            "visitors' counts": self._counts(visitor) if is_public else None,
        }

    def _entries(self, viewer):
        columns = ("unit__placement__wording__heading", "unit__paragraph", "topic__key", "origin")
        rows = entries_in(viewer, self.index).values_list(*columns)
        return {(name_of(heading, part), topic, origin) for heading, part, topic, origin in rows}

    def _counts(self, viewer):
        filings = Filings(viewer, topics := tree_of(self.index))
        return {topic.key: astuple(filings.count(topic)) for topic in topics.below()}


def _token(at):
    return uuid.UUID(int=at)


def _day(at):
    return FIRST_DAY + datetime.timedelta(days=at)


def _describe(topics, key, label=None, note=None, synonym=None, link=None):
    topic = topics.by_key[key]
    fields = {
        "label": label,
        "description": note,
        "synonyms": synonym and [*topic.synonyms, synonym],
        "see_also": link and [*topic.see_also, link],
    }
    return edits.change(topics, key=key, **{name: value for name, value in fields.items() if value})
