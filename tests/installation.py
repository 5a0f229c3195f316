"""The product as its users run it: real processes on a data folder, database and broker keys of their own."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import contextmanager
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
    """Uses the PostgreSQL and Redis that the environment names, if it names any."""

    def __init__(self, folder):
        self.name = f"legalindex_{uuid.uuid4().hex[:10]}"
        self.env = os.environ | {"LEGALINDEX_DATA": str(folder), "LEGALINDEX_BROKER_PREFIX": f"{self.name}:"}
        if url := os.environ.get("DATABASE_URL"):
            self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{self.name}").geturl()

    def __enter__(self):
        self._on_postgresql(f"CREATE DATABASE {self.name}")
        return self

    def __exit__(self, *fault):
        self._on_postgresql(f"DROP DATABASE {self.name} WITH (FORCE)")
        if url := os.environ.get("CELERY_BROKER_URL"):
            with redis.Redis.from_url(url) as broker:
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

    @contextmanager
    def serving(self, *words):
        """Sets `address` and `server`. The server's standard output has its one-time link, if it printed one."""
        port = free_port()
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

    @staticmethod
    def _on_postgresql(statement):
        if url := os.environ.get("DATABASE_URL"):
            with psycopg.connect(url, autocommit=True) as server:
                server.execute(statement)
