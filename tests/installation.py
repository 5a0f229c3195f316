"""The product as its users run it: real processes on a data folder, database and broker keys of their own."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis

ROOT = Path(__file__).parents[1]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return outcome


class Installation:
    """Uses the PostgreSQL and Redis that it is given or that the environment names; else SQLite and no broker."""

    def __init__(self, folder, database_url=None, broker_url=None):
        self.database_url = os.environ.get("DATABASE_URL") if database_url is None else database_url
        self.broker_url = os.environ.get("CELERY_BROKER_URL") if broker_url is None else broker_url
        self.name = f"legalindex_{uuid.uuid4().hex[:10]}"
        self.env = os.environ | {"LEGALINDEX_DATA": str(folder), "LEGALINDEX_BROKER_PREFIX": f"{self.name}:"}
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        own_database = self.database_url and urlsplit(self.database_url)._replace(path=f"/{self.name}").geturl()
        self.env |= {"DATABASE_URL": own_database or "", "CELERY_BROKER_URL": self.broker_url or ""}

    def __enter__(self):
        self._on_postgresql(f"CREATE DATABASE {self.name}")
        return self

    def __exit__(self, *fault):
        self._on_postgresql(f"DROP DATABASE {self.name} WITH (FORCE)")
        if self.broker_url:
            with redis.Redis.from_url(self.broker_url) as broker:
                for key in broker.scan_iter(f"{self.name}:*"):
                    broker.delete(key)

    def start(self, *words, **options):
        command = [sys.executable, ROOT / "manage.py", *map(str, words)]
        return subprocess.Popen(command, env=self.env, text=True, stdin=subprocess.DEVNULL, **options)

    def run(self, *words, fails=False):
        """Return what the command wrote: its results, or its message if it is meant to fail."""
        process = self.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        results, messages = process.communicate(timeout=900)
        assert bool(process.returncode) == fails and "Traceback" not in messages, messages
        return messages if fails else results

    def query(self, statement):
        url, file = self.env["DATABASE_URL"], Path(self.env["LEGALINDEX_DATA"]) / "legalindex.sqlite3"
        with closing(psycopg.connect(url, options="-c timezone=UTC") if url else sqlite3.connect(file)) as database:
            return database.execute(statement).fetchall()

    @contextmanager
    def serving(self, *words):
        """Sets `address` and `server`. The server's standard output has its one-time link, if it printed one."""
        self.port = port = free_port()
        self.address = f"http://127.0.0.1:{port}"
        with self.start("serve", "--port", port, *words, stdout=subprocess.PIPE) as self.server:
            try:
                wait_until(self._is_ready)
                yield self
            finally:
                self.server.terminate()

    def _is_ready(self):
        assert self.server.poll() is None, "the server ended"
        try:
            return urllib.request.urlopen(f"{self.address}/health/", timeout=5).status == 200
        except OSError:
            return False

    def _on_postgresql(self, statement):
        if self.database_url:
            with psycopg.connect(self.database_url, autocommit=True) as server:
                server.execute(statement)
