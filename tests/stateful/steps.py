"""What users might do next. A step chooses its arguments from the model, mostly sensible ones and sometimes not.

To add an action, write a method in `model/actions.py`, one of the same name in `driver.py`, and a step here.
"""

from typing import NamedTuple

from tests.stateful.model.events import Answer, Referral
from tests.stateful.model.library import Article, first_articles, paragraphs_of
from tests.stateful.model.world import EXPERTS


class Step(NamedTuple):
    take: object
    weight: int
    # Whether nothing can take it back.
    final: bool


STEPS = []


def step(weight, *, final=False):
    def register(take):
        STEPS.append(Step(take, weight, final))
        return take

    return register


def take_steps(run, count):
    """Each run favours some kinds of step, since a fault often needs several of one kind."""
    steps = [each for each in STEPS if not (run.rewinds and each.final)]
    weights = [each.weight * run.random.choice([0.3, 1, 1, 4]) for each in steps]
    while len(run.actions) < count:
        run.random.choices(steps, weights)[0].take(run)


def pick(run, likely, unlikely=()):
    """None if there is nothing to choose from."""
    choices = list(unlikely if unlikely and (not likely or run.random.random() < 0.12) else likely)
    return run.random.choice(choices) if choices else None


def a_unit(run):
    """Often one that something has just happened to. Sometimes one that is repealed, split or joined."""
    model = run.model
    recent = [event.unit for event in model.events[-4:] if event.unit in model.live_units()]
    articles = [each for act in model.indexed_acts().values() for edition in act.editions for each in edition.articles]
    ever = [unit for each in articles for unit in [each.name, *paragraphs_of(each)[:1]]]
    return pick(run, recent if recent and run.random.random() < 0.5 else model.units(), ever)


def a_topic(run):
    """Often one that has filings, or that has just been edited."""
    tree = run.model.tree
    edited = {key for entry in list(tree.log.values())[-2:] for key, _field in entry.new}
    busy = sorted((edited | {topic for _unit, topic, _origin in run.model.entries()}) & set(tree.now.live()))
    return pick(run, busy + tree.now.live(), tree.now.topics())


def a_parent(run):
    return a_topic(run) if run.random.random() < 0.85 else None


def some_topics(run, *, among=None):
    tree = run.model.tree.now
    fileable = list(filter(run.model.is_fileable, tree.live()))
    return sorted({pick(run, fileable, among or tree.topics()) for _ in range(run.random.choice([1, 1, 2]))})


def an_expert(run, units):
    """In a run that rewinds, nobody gives a second answer, which is final. None if somebody would have to."""
    authors = {waiting.expert for unit in units if (waiting := run.model.state(unit).waiting)}
    if run.rewinds and authors:
        return authors.pop() if len(authors) == 1 else None
    return run.random.choice(EXPERTS)


def answer(run, unit, **more):
    waiting, chance = run.model.state(unit).waiting, run.random.random()
    topics = sorted(waiting.topics) if waiting and chance < 0.4 else some_topics(run) if chance < 0.93 else []
    if at := run.do("decide", expert=an_expert(run, [unit]), unit=unit, topics=topics, **more):
        run.to_take_back("undo", decision=at)


def made_by(run, name):
    numbers = {action.at for action in run.actions if action.name == name}
    return [event for event in run.model.events if event.at in numbers]


@step(12)
def decide(run):
    answer(run, a_unit(run))


@step(6)
def answer_in_double_review(run):
    if unit := pick(run, [unit for unit in run.model.units() if run.model.state(unit).waiting]):
        answer(run, unit)


@step(3)
def decide_from_an_older_tab(run):
    if run.model.tabs and run.random.random() < 0.6:
        tab = pick(run, run.model.tabs)
        answer(run, run.model.tabs[tab][0], tab=tab)
    else:
        run.do("open_tab", unit=a_unit(run))


@step(2)
def send_a_form_again(run):
    if made := pick(run, made_by(run, "decide")):
        run.do("decide_again", decision=made.at, topics=run.random.choice([sorted(made.topics), some_topics(run)]))


@step(4)
def file_in_bulk(run):
    filings = {a_unit(run): some_topics(run) for _ in range(3)}
    if (expert := an_expert(run, filings)) and (at := run.do("file_in_bulk", expert=expert, filings=filings)):
        run.to_take_back("undo", decision=at)


@step(8)
def add_or_teach_topic(run):
    action = run.random.choice(["add_topic", "teach_topic"])
    units = [unit for unit in dict.fromkeys([a_unit(run), a_unit(run)]) if unit in run.model.live_units()]
    if units and (at := run.do(action, expert=pick(run, EXPERTS), topic=some_topics(run)[0], units=units)):
        run.to_take_back("undo", decision=at)


@step(7)
def undo(run):
    if made := pick(run, run.model.in_effect(Answer), [each for each in run.model.events if isinstance(each, Answer)]):
        if made in made_by(run, "file_in_bulk") and run.random.random() < 0.4:
            run.do("undo_one_of_batch", decision=made.at, unit=made.unit)
        else:
            run.do("undo", decision=made.at)


@step(3)
def set_double_review(run):
    run.to_take_back("set_double_review", on=run.model.double_review)
    run.do("set_double_review", on=not run.model.double_review)


@step(2)
def waive_second_answers(run):
    if any(run.model.state(unit).waiting for unit in run.model.units()):
        run.do("waive_second_answers")


@step(3, final=True)
def ask_second_look(run):
    run.do("ask_second_look", units=run.random.sample(run.model.live_units(), 2))


@step(4)
def split_or_join(run):
    model = run.model
    articles = [each for act in model.indexed_acts().values() for each in act.articles]
    split = [each.name for each in articles if f"{each.name}/1" in model.live_units()]
    if split and run.random.random() < 0.5:
        run.do("join_article", unit=pick(run, split))
    elif run.do("split_article", unit=(unit := pick(run, list(filter(paragraphs_of, articles)), articles).name)):
        run.take_backs.append(lambda: model.article(unit) and run.do("join_article", unit=unit))


def referrals(run):
    return [event for event in run.model.events if isinstance(event, Referral)]


@step(6)
def refer(run):
    kind = run.random.choice(["skipped", "flagged", "proposed"])
    if at := run.do("refer", expert=run.random.choice(EXPERTS), unit=a_unit(run), kind=kind):
        run.take_backs.append(lambda: run.model.made_at(at, Referral) and run.do("withdraw_referral", referral=at))


@step(2)
def withdraw_referral(run):
    if referral := pick(run, referrals(run)):
        run.do("withdraw_referral", referral=referral.at)


@step(4, final=True)
def reply(run):
    if referral := pick(run, referrals(run)):
        run.do("reply", referral=referral.at, text=run.random.choice(["Yes.", "No."]))


@step(5, final=True)
def settle_proposal(run):
    if referral := pick(run, [each for each in referrals(run) if each.kind == "proposed"]):
        topic = run.random.choice([None, pick(run, run.model.tree.now.live()), f"t{run.at}"])
        run.do("settle_proposal", referral=referral.at, topic=topic, parent=a_parent(run))


@step(4)
def file_provisionally(run):
    run.do("file_provisionally", unit=a_unit(run), topics=some_topics(run))
    run.to_take_back("withdraw_provisional")


@step(1)
def withdraw_provisional(run):
    run.do("withdraw_provisional", act=pick(run, [None, *run.model.indexed_acts()]))


def take_back_edit(run, at):
    """If it was undone and redone meanwhile, the redo is what stands."""
    if entry := run.model.tree.log.get(at):
        run.take_backs.append(lambda: run.do("undo_edit", edit=entry.last_undo().at))


@step(14)
def edit_tree(run):
    tree, key, new = run.model.tree.now, a_topic(run), f"t{run.at}"
    parent, dead = a_parent(run), [each for each in tree.topics() if not tree.is_live(each)]
    namesakes = [{"label": tree[each, "label"]} for each in tree.children(parent)]
    described = [{"label": new}, {"note": new}, {"synonym": new}, {"link": a_topic(run)}]
    edits = {
        "add": {"key": new, "parent": parent, **pick(run, [{}], namesakes)},
        "describe": {"key": key, **run.random.choice(described)},
        "move": {"key": key, "parent": parent},
        "merge": {"key": key, "into": a_topic(run)},
        "split": {"key": pick(run, [each for each in tree.live() if not tree.children(each)], [key])},
        "dissolve": {"key": pick(run, list(filter(tree.children, tree.live())), [key])},
        "retire": {"key": key},
        "restore": {"key": pick(run, dead, [key])},
    }
    edits["split"]["parts"] = [f"{new}a", f"{new}b"]
    edit = run.random.choices(list(edits), [2, 1, 3, 3, 3, 1, 1, 4 if dead else 0])[0]
    take_back_edit(run, run.do("edit_tree", edit=edit, **edits[edit]))


@step(7)
def undo_edit(run):
    log = run.model.tree.log
    if edit := pick(run, [at for at, entry in log.items() if not entry.undone_by], log):
        take_back_edit(run, run.do("undo_edit", edit=edit))


@step(1)
def reorder(run):
    run.do("reorder_and_undo", key=a_topic(run), position=run.random.randrange(2))


@step(2)
def set_leaves_only(run):
    run.do("set_leaves_only", on=not run.model.leaves_only)
    run.to_take_back("set_leaves_only", on=True)


def rows_for(run, units):
    """They often repeat what stands, as a corrected sheet does."""
    live, rows = run.model.tree.now.live(), {}
    for unit in units if live else ():
        standing = run.model.state(unit).standing
        repeats = standing and standing.topics and standing.topics <= set(live) and run.random.random() < 0.4
        rows[unit] = sorted(standing.topics) if repeats else some_topics(run, among=live)
    return rows


@step(6)
def import_sheet(run):
    model = run.model
    units = [unit for unit in (a_unit(run), a_unit(run)) if unit in model.live_units()]
    if run.random.random() < 0.3:
        units.append(pick(run, pick(run, list(model.acts.values())).articles).name)
    if filings := rows_for(run, units):
        run.to_take_back("reverse", source=run.do("import_sheet", filings=filings))


def reworded(run, article):
    paragraphs = list(article.paragraphs)
    paragraphs[run.random.randrange(len(paragraphs))] ^= 1
    return Article(article.name, tuple(paragraphs), run.at)


def rewritten(run, article):
    """Only its heading stays."""
    return Article(article.name, (2 * run.at,) * len(article.paragraphs), run.at)


def new_article(run, act):
    return Article(f"{act}.{run.at + 10}", (0,) * run.random.randint(1, 2), run.at)


@step(7)
def amend(run):
    """One change an edition. Articles are numbered in order, so most changes renumber others."""
    key = pick(run, run.model.indexed_acts())
    act = run.model.acts[key]
    articles, place = list(act.articles), run.random.randrange(len(act.articles))
    known = {each.name: each for edition in act.editions for each in edition.articles}
    repealed = [each for name, each in known.items() if not run.model.article(name)]
    more = {}
    change = run.random.choice(["reword", "reword", "repeal", "insert", "renumber", "bring back", "leave a note"])
    if change == "repeal" and len(articles) > 1:
        del articles[place]
    elif change == "leave a note" and len(articles) > 1:
        del articles[-1]
        more["with_note"] = True
    elif change == "insert":
        articles.insert(place, new_article(run, key))
    elif change == "renumber":
        articles.append(articles.pop(0))
    elif change == "bring back" and repealed:
        articles.insert(place, pick(run, repealed))
    else:
        articles[place] = reworded(run, articles[place])
    import_edition(run, key, articles, **more)


@step(5)
def rewrite(run):
    """Editions in which the text alone does not tell which article is which."""
    key = pick(run, run.model.indexed_acts())
    articles = list(run.model.acts[key].articles)
    place, change = run.random.randrange(len(articles)), run.random.choice(["shift", "take its number", "move"])
    if change == "move" and len(articles) > 1:
        import_edition(run, key, [*articles[1:], rewritten(run, articles[0])], confirming=articles[0].name)
        return
    if change == "take its number":
        articles[place] = new_article(run, key)
    else:
        articles[place : place + 2] = [new_article(run, key), rewritten(run, articles[place])]
    import_edition(run, key, articles)


@step(2)
def import_older_edition(run):
    key = pick(run, [key for key, act in run.model.indexed_acts().items() if act.lasting])
    *others, last = run.model.acts[key].editions[0].articles
    source = run.do("import_edition", act=key, articles=[reworded(run, last), *others], filings={}, older=True)
    run.to_take_back("reverse", source=source)


@step(2)
def import_new_act(run):
    import_edition(run, f"act{run.at}", first_articles(f"act{run.at}", [1, 2], run.at))


def import_edition(run, act, articles, **more):
    filings = rows_for(run, [pick(run, articles).name] if run.random.random() < 0.25 else [])
    run.to_take_back("reverse", source=run.do("import_edition", act=act, articles=articles, filings=filings, **more))


@step(7)
def reverse(run):
    imports = {at: in_effect for at, in_effect in run.model.imports.items() if at}
    if source := pick(run, [at for at, in_effect in imports.items() if in_effect], imports):
        run.do("reverse", source=source)


@step(5)
def publish(run):
    model, chance = run.model, run.random.random()
    key = pick(run, model.indexed_acts())
    act = model.acts[key]
    if chance < (0.15 if model.published else 0.8):
        name, arguments, was = "publish_index", {}, model.published
    elif chance < 0.9:
        name, arguments, was = "publish_act", {"act": key}, act.published
    else:
        edition = pick(run, act.editions)
        name, arguments, was = "publish_edition", {"act": key, "source": edition.source}, edition.published
    run.do(name, **arguments, on=not was)
    run.to_take_back(name, **arguments, on=was)
