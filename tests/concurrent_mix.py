"""Experts decide on a running site while editions, sheets, reversals and tree edits go on.

Each expert has articles of their own, spread over all the codes. So whatever the order of events, it is known what
must stand at the end: an expert's last decision that was not undone, or else the row of the last unreversed sheet.
"""

import json
import random
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.generated import Library
from tests.faults import INDEX, Caller, open_jobs
from tests.installation import wait_until

API = f"/api/indexes/{INDEX}"
TOPICS = [f"t{number}" for number in range(10)]
EXPERTS, CODES, SECONDS_A_STEP = 4, 10, 1 / 3
# One snapshot, so it must be empty at every moment, and not only once all is quiet.
OVERRIDDEN_EXPERTS = """
    SELECT decision.id FROM indexing_decision decision JOIN indexing_indexentry entry USING (unit_id)
    WHERE decision.origin = 'expert' AND decision.undoes_id IS NULL AND entry.origin <> 'expert'
    AND NOT EXISTS (SELECT 1 FROM indexing_decision undo WHERE undo.undoes_id = decision.id)
"""
WRONG_RECHECKS = """
    SELECT unit.id FROM indexing_unit unit
    JOIN legislation_placement placement ON placement.id = unit.placement_id
    JOIN legislation_wording today ON today.id = placement.wording_id
    JOIN indexing_decision decision ON decision.id = unit.decision_id
    JOIN legislation_wording decided ON decided.id = decision.wording_id
    WHERE unit.live AND unit.recheck <> CASE WHEN today.text = decided.text THEN '' ELSE 'amended' END
"""


class Mix:
    def __init__(self, site, folder, articles, seed):
        self.site, self.folder, self.seed = site, folder, seed
        self.library = Library(topics=len(TOPICS), seed=seed)
        self.codes = list(self.library.codes(articles, decided=0, size=articles // CODES))
        self.articles = [(code["id"], provision["id"]) for code in self.codes for provision in code["provisions"]]
        self.stopping, self.done = threading.Event(), Counter()
        # The model: each article's decisions in effect, and the rows of each sheet in effect, oldest first.
        self.decisions, self.sheets = defaultdict(list), {}

    def call(self, caller, method, path, body=None, expected=(200, 201, 202, 204)):
        status, answer = caller.call(method, path, body)
        assert status in expected, (method, path, status, answer)
        return status, answer

    def import_file(self, command, name, text):
        """Returns the id of the import."""
        (file := self.folder / name).write_text(text)
        self.site.run(command, file, "--index", INDEX)
        return self.site.query("SELECT max(id) FROM legislation_import")[0][0]

    def import_codes(self, codes):
        return self.import_file("import_codes", "codes.jsonl", "".join(json.dumps(code) + "\n" for code in codes))

    def be_expert(self, caller, number):
        draw, own, steps = random.Random(self.seed + number), self.articles[number::EXPERTS], []
        while not self.stopping.wait(SECONDS_A_STEP):
            self.call(caller, "POST", f"{API}/next/")
            action = draw.choices(["decision", "batch", "undo", "flag"], [6, 2, 1, 1])[0]
            token, chosen = str(uuid.uuid4()), draw.sample(own, 8 if action == "batch" else 1)
            rows = [{"code": code, "article": article, "topics": [draw.choice(TOPICS)]} for code, article in chosen]
            if action == "flag":
                self.call(caller, "POST", f"{API}/inbox/", rows[0] | {"token": token, "reason": "skipped"})
            elif action == "undo" and steps:
                address, undone = steps.pop()
                self.call(caller, "POST", address)
                for article in undone:
                    self.decisions[article].pop()
            elif action != "undo":
                path, body = ("batches", {"decisions": rows}) if action == "batch" else ("decisions", rows[0])
                status, answer = self.call(caller, "POST", f"{API}/{path}/", body | {"token": token}, (201, 400))
                if status == 400:
                    # The topic is split at this moment.
                    assert "has subtopics" in str(answer), answer
                    continue
                steps.append((f"{API}/{path}/{token if action == 'batch' else answer['id']}/undo/", chosen))
                for article, row in zip(chosen, rows, strict=True):
                    self.decisions[article].append(row["topics"])
            self.done[action] += 1

    def be_importer(self, caller):
        draw, reversible, turn = random.Random(self.seed), [], 0
        while not self.stopping.is_set():
            action = ["sheet", "edition", "new act", "reversal", "sheet", "reversal", "reversal"][turn % 7]
            turn += 1
            if action == "sheet":
                rows = {article: [draw.choice(TOPICS)] for article in self.articles if draw.random() < 0.95}
                lines = "".join(f"{code},{article},{topic}\n" for (code, article), (topic,) in rows.items())
                reversible.append(self.import_file("import_filings", "sheet.csv", "code,article,topics\n" + lines))
                self.sheets[reversible[-1]] = rows
            elif action == "edition":
                reversible.append(self.import_codes(_amended(code, f" Amendment {turn}.") for code in self.codes))
            elif action == "new act":
                reversible.append(self.import_codes(self.library.codes(200, decided=0, prefix=f"new{turn}")))
            else:
                source = reversible.pop(draw.choice([-1, draw.randrange(len(reversible))]))
                job = self.call(caller, "POST", f"/api/imports/{source}/reversal/")[1]["id"]
                wait_until(lambda job=job: self.has_ended(caller, job), 600)
                self.sheets.pop(source, None)
            assert not self.site.query(OVERRIDDEN_EXPERTS)
            self.done[action] += 1

    def has_ended(self, caller, job):
        answer = self.call(caller, "GET", f"/api/jobs/{job}/")[1]
        assert answer["state"] != "failed", answer
        return answer["state"] == "done"

    def be_tree_editor(self, caller):
        draw = random.Random(self.seed)
        while not self.stopping.wait(2):
            one, other = draw.sample(TOPICS, 2)
            parts = {"parts": [{"label": f"Part {uuid.uuid4()}"} for _part in range(2)]}
            action, body = draw.choice([("merge", {"into": other}), ("split", parts)])
            self.call(caller, "POST", f"{API}/topics/{one}/{action}/", body)
            time.sleep(1)
            edit = self.call(caller, "GET", f"{API}/tree/edits/")[1]["results"][0]["id"]
            self.call(caller, "POST", f"{API}/tree/edits/{edit}/undo/")
            self.done["tree edit"] += 2

    def check(self):
        expected = {article: (topics, "imported") for rows in self.sheets.values() for article, topics in rows.items()}
        expected |= {article: (made[-1], "expert") for article, made in self.decisions.items() if made}
        lines = map(json.loads, self.site.run("export", "index", "--index", INDEX).splitlines())
        assert {(line["code"], line["article"]): (line["topics"], line["origin"]) for line in lines} == expected
        assert not self.site.query(WRONG_RECHECKS)
        assert not self.site.query("SELECT kind, error FROM jobs_job WHERE state = 'failed'")
        assert self.site.query("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()") == [(0,)]


def run_mix(site, *, seconds, articles, seed=0):
    """On PostgreSQL. Returns how often each thing was done."""
    with tempfile.TemporaryDirectory() as folder:
        mix = Mix(site, Path(folder), articles, seed)
        mix.import_file("import_topics", "topics.csv", mix.library.topics_csv())
        mix.import_codes(mix.codes)
        roles = [("admin", "admin"), *((f"expert{number}", "expert") for number in range(EXPERTS))]
        admin, *experts = (site.run("add_user", name, "--role", role, "--token").strip() for name, role in roles)
        with site.serving(), ThreadPoolExecutor(EXPERTS + 2) as threads:
            people = [threads.submit(mix.be_expert, Caller(site.port, key), at) for at, key in enumerate(experts)]
            people += [threads.submit(work, Caller(site.port, admin)) for work in (mix.be_importer, mix.be_tree_editor)]
            deadline = time.monotonic() + seconds
            while (time.monotonic() < deadline or not mix.done["reversal"]) and not any(p.done() for p in people):
                time.sleep(0.2)
            mix.stopping.set()
            for person in people:
                person.result()
            wait_until(lambda: not open_jobs(site), 600)
        mix.check()
    return dict(mix.done)


def _amended(code, addition):
    provisions = [provision | {"text": provision["text"] + addition} for provision in code["provisions"]]
    return code | {"provisions": provisions}
