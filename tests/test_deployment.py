import json
import os
import shutil
import subprocess
import urllib.error
import urllib.request

import pytest
import yaml

from tests.faults import Caller
from tests.installation import ROOT, free_port, wait_until
from tests.library import FILED, TOPICS, UNFILED, jsonl

ADDRESS = "https://index.example.org"


def test_the_deployment_checks_are_clean(installation):
    installation.env["LEGALINDEX_URL"] = ADDRESS
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.skipif(not os.environ.get("CELERY_BROKER_URL"), reason="needs DATABASE_URL and CELERY_BROKER_URL")
def test_the_commands_of_the_compose_file_serve_and_train(installation, tmp_path):
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    assert f"CMD {json.dumps(services['web']['command'])}" in (ROOT / "deploy/Dockerfile").read_text()
    installation.env |= {"LEGALINDEX_URL": ADDRESS, "LEGALINDEX_LOG": "json"}
    port, log = free_port(), tmp_path / "log"

    def local(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port)) for word in words[1:]]

    with log.open("a") as errors:
        commands = [local(service["command"]) for service in services.values() if "build" in service]
        processes = [installation.start(*words, stdout=subprocess.PIPE, stderr=errors) for words in commands]
    try:
        assert f"{ADDRESS}/first-admin/" in processes[0].stdout.readline()
        wait_until(lambda: Caller(port, "").call("GET", "/health/")[0] == 200)
        subprocess.run([shutil.which("python3"), *local(services["web"]["healthcheck"]["test"][1:])], check=True)
        assert Caller(port, "").call("GET", "/")[0] == 301
        behind_proxy = {"Host": "index.example.org", "X-Forwarded-Proto": "https"}
        with urllib.request.urlopen(
            urllib.request.Request(f"http://127.0.0.1:{port}/sign-in/", None, behind_proxy)
        ) as page:
            assert "Secure" in page.headers["Set-Cookie"] and page.headers["Strict-Transport-Security"]

        (tmp_path / "topics.csv").write_text(TOPICS)
        (tmp_path / "codes.jsonl").write_bytes(jsonl(FILED, UNFILED))
        installation.run("import_topics", tmp_path / "topics.csv", "--index", "e")
        installation.run("import_codes", tmp_path / "codes.jsonl", "--index", "e")
        wait_until(lambda: installation.query("SELECT count(*) FROM indexing_shortlist") == [(3,)])
    finally:
        for process in processes:
            process.terminate()
            process.communicate()
    lines = [json.loads(line) for line in log.read_text().splitlines() if line.startswith("{")]
    assert {"request", "job"} <= {line["message"] for line in lines}
