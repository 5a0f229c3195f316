"""Faults done to a running installation. The tests run them briefly, and `benchmarks.faults` at length."""

import http.client
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.generated import Library
from tests.installation import Installation, free_port, wait_until

INDEX = "generated"
CODE_SIZE = 40


class Caller:
    """An API client that keeps its connection. Any failure to get an answer is the status 0."""

    def __init__(self, port, token):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        try:
            self.connection.request(method, path, None if body is None else json.dumps(body), self.headers)
            answer = self.connection.getresponse()
            content = answer.read()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            return 0, None
        return answer.status, json.loads(content) if "json" in answer.getheader("Content-Type", "") else content

    def next_decision(self):
        """The status of `next`, and the body of a decision that accepts its first suggestion."""
        status, unit = self.call("POST", f"/api/indexes/{INDEX}/next/")
        if status != 200:
            return status, None
        topics = [unit["shortlist"][0]["id"]]
        return status, {"token": str(uuid.uuid4()), "code": unit["code"], "article": unit["article"], "topics": topics}

    def decide(self, decision):
        return self.call("POST", f"/api/indexes/{INDEX}/decisions/", decision)[0]


class Expert(threading.Thread):
    """Decides without a pause, and sends each decision again until the server acknowledges it."""

    def __init__(self, port, token):
        super().__init__(daemon=True)
        self.caller, self.stopping = Caller(port, token), False
        self.acknowledged, self.statuses = [], Counter()

    def run(self):
        decision = None
        while decision or not self.stopping:
            if decision is None:
                status, decision = self.caller.next_decision()
            elif (status := self.caller.decide(decision)) not in (0, 503):
                self.acknowledged += [decision] * (status in (200, 201))
                decision = None
            self.statuses[status] += 1
            time.sleep(0.1)

    def finish(self):
        self.stopping = True
        self.join(90)
        assert not self.is_alive()


def fill(site, library, articles):
    with tempfile.TemporaryDirectory() as folder:
        (tree := Path(folder) / "topics.csv").write_text(library.topics_csv())
        site.run("import_topics", tree, "--index", INDEX)
        site.run("import_codes", write_codes(Path(folder), library, articles, "code"), "--index", INDEX)


def write_codes(folder, library, articles, prefix):
    codes = library.codes(articles, decided=0.3, size=CODE_SIZE, prefix=prefix)
    (file := folder / f"{prefix}.jsonl").write_text("".join(json.dumps(code) + "\n" for code in codes))
    return file


def open_jobs(site):
    """Those that run or are due. A job that is planned for later is not open."""
    now = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())
    return site.query(f"SELECT kind FROM jobs_job WHERE state = 'running' OR state = 'waiting' AND due_at <= '{now}'")


def check_decisions(site, experts):
    """Every acknowledged decision is stored once, and is in the index."""
    acknowledged = [decision for expert in experts for decision in expert.acknowledged]
    stored = site.query("SELECT token FROM indexing_decision WHERE origin = 'expert'")
    assert sorted(uuid.UUID(str(token)) for (token,) in stored) == sorted(uuid.UUID(d["token"]) for d in acknowledged)
    lines = map(json.loads, site.run("export", "index", "--index", INDEX).splitlines())
    filed = [(line["code"], line["article"], line["topics"]) for line in lines if line["origin"] == "expert"]
    assert sorted(filed) == sorted((d["code"], d["article"], d["topics"]) for d in acknowledged)
    return len(acknowledged)


def kill_at_random(site, *, kills, articles, seed=0):
    """Kills the server, a worker, an import or a training, while two experts decide."""
    draw, library, port = random.Random(seed), Library(topics=30, seed=seed), free_port()
    fill(site, library, articles)
    experts = [Expert(port, site.run("add_user", f"expert{n}", "--role", "expert", "--token").strip()) for n in (1, 2)]
    quiet = {"stdout": subprocess.DEVNULL}
    server, killed = site.start("serve", "--port", port, **quiet), Counter()
    for expert in experts:
        expert.start()
    try:
        with tempfile.TemporaryDirectory() as folder:
            # About as long as a command takes. It follows the machine's speed, so kills fall all through the work.
            span = 2.0
            for turn in range(kills):
                decided = len(experts[0].acknowledged)
                wait_until(lambda decided=decided: len(experts[0].acknowledged) > decided)
                batch = write_codes(Path(folder), library, 5 * CODE_SIZE, f"batch{turn}")
                words = ["import_codes", batch] if turn % 3 < 2 else ["train"]
                command = site.start(*words, "--index", INDEX, **quiet)
                time.sleep(span * draw.uniform(0.6, 1.1))
                killed[words[0]] += (cut_off := command.poll() is None)
                if words[0] == "import_codes":
                    span *= 1.08 if cut_off else 0.85
                workers = _children(server.pid)
                victims = [server.pid] if turn % 2 == 0 else [draw.choice(workers or [server.pid])]
                killed["server and its workers" if server.pid in victims else "worker"] += 1
                command.kill()
                command.wait()
                for victim in victims:
                    with suppress(ProcessLookupError):
                        os.kill(victim, signal.SIGKILL)
                if server.pid in victims:
                    server.wait()
                    server = site.start("serve", "--port", port, **quiet)
        # A `train` that was cut off has put off the worker's training. A later decision brings that forward again.
        decided = len(experts[0].acknowledged)
        wait_until(lambda: len(experts[0].acknowledged) > decided + 1)
        for expert in experts:
            expert.finish()
        wait_until(lambda: not open_jobs(site), 300)
    finally:
        server.terminate()
        server.wait()

    sizes = site.query(
        "SELECT c.key, count(*) FROM legislation_code c JOIN indexing_unit u ON u.code_id = c.id GROUP BY 1"
    )
    batches = Counter(key.split("-")[0] for key, _ in sizes if key.startswith("batch"))
    assert {size for _, size in sizes} == {CODE_SIZE} and set(batches.values()) <= {5}
    assert site.query("SELECT count(*) FROM legislation_code") == [(len(sizes),)]
    assert not (failed := site.query("SELECT kind, error FROM jobs_job WHERE state = 'failed'")), failed
    ((model,),) = site.query("SELECT file FROM learning_modelversion WHERE active")
    assert _is_whole(Path(site.env["LEGALINDEX_DATA"]) / "files" / model)
    assert all(set(expert.statuses) <= {0, 200, 201, 204} for expert in experts), [e.statuses for e in experts]
    jobs = site.query(
        "SELECT count(*), sum(CASE WHEN attempt > 1 THEN 1 ELSE 0 END), max(attempt) FROM jobs_job WHERE state = 'done'"
    )
    return {
        "kills": dict(killed),
        "decisions": check_decisions(site, experts),
        "whole imports": len(batches),
        "jobs done, those resumed, and the most attempts": jobs[0],
    }


def _children(pid):
    return [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def _is_whole(model):
    from classifier.model import Model

    with model.open("rb") as file:
        return Model.load(file) is not None


class OwnServers:
    """A PostgreSQL and a Redis on free loopback ports, to stop and start at will."""

    def __init__(self, folder):
        self.folder, self.database_port, self.broker_port = folder, free_port(), free_port()
        self.database_url = f"postgres://postgres@127.0.0.1:{self.database_port}/postgres"
        self.broker_url = f"redis://127.0.0.1:{self.broker_port}/0"

    @staticmethod
    def programs():
        """The folder of PostgreSQL's server programs, or None if they or Redis are not installed."""
        found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
        return Path(found).parent if found and shutil.which("redis-server") else None

    def postgresql(self, *words):
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        options = f"-p {self.database_port} -k {self.folder} -c listen_addresses=127.0.0.1"
        options = "--auth=trust --username=postgres --encoding=UTF8 --no-sync" if words == ("init",) else options
        command = [
            self.programs() / "pg_ctl",
            "-D",
            self.folder / "db",
            "-o",
            options,
            "-l",
            self.folder / "log",
            *words,
        ]
        subprocess.run(command, user=user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start_redis(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.broker_port), "--save", ""]
        self.redis = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)

    def stop_redis(self):
        self.redis.kill()
        self.redis.wait()


@contextmanager
def own_servers():
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
        servers = OwnServers(Path(folder))
        servers.postgresql("init")
        servers.postgresql("start")
        servers.start_redis()
        try:
            yield servers
        finally:
            servers.stop_redis()
            with suppress(subprocess.CalledProcessError):
                servers.postgresql("stop", "-m", "immediate")


def outages(folder):
    """Takes the broker, the database and the model folder away in turn. Gives the seconds until work went on."""
    recovery = {}
    with own_servers() as servers, Installation(folder, servers.database_url, servers.broker_url) as site:
        fill(site, Library(topics=30), 400)
        token = site.run("add_user", "admin", "--role", "admin", "--token").strip()
        with site.serving():
            caller = Caller(site.port, token)
            (expert := Expert(site.port, token)).start()

            def review_goes_on():
                count = len(expert.acknowledged)
                wait_until(lambda: len(expert.acknowledged) > count + 2)

            def recovers(fault, done="SELECT count(*) FROM jobs_job WHERE state = 'done'"):
                start, before = time.monotonic(), site.query(done)
                review_goes_on()
                wait_until(lambda: site.query(done) > before)
                recovery[fault] = round(time.monotonic() - start, 1)

            wait_until(lambda: site.query("SELECT 1 FROM learning_modelversion WHERE active"))
            servers.stop_redis()
            review_goes_on()
            assert set(expert.statuses) <= {200, 201}
            wait_until(lambda: not site.query("SELECT 1 FROM jobs_job WHERE state = 'running'"))
            servers.start_redis()
            recovers("broker")

            servers.postgresql("stop", "-m", "immediate")
            status, answer = caller.call("GET", "/health/")
            assert status == 503 and "database is not answering" in answer["detail"]
            servers.postgresql("start")
            recovers("database")

            # A file in the folder's place, since permissions do not bind root.
            models = folder / "files" / "models"
            models.rename(folder / "models-away")
            models.touch()
            assert caller.call("POST", f"/api/indexes/{INDEX}/train/")[0] == 202
            ((error,),) = wait_until(lambda: site.query("SELECT error FROM jobs_job WHERE state = 'failed' LIMIT 1"))
            assert "model" in error and "Something went wrong" not in error, error
            review_goes_on()
            models.unlink()
            (folder / "models-away").rename(models)
            recovers("model folder", "SELECT max(number) FROM learning_modelversion WHERE active")
            expert.finish()
        assert set(expert.statuses) <= {200, 201, 204, 503}, expert.statuses
        return {"seconds to recover": recovery, "decisions": check_decisions(site, [expert])}
