"""Runs one command, or `job ID`, and writes its queries and peak memory to the file that is named first."""

import itertools
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import django
from django.db import connection

from legalindex.cli import main as run_command
from legalindex.discovery import load_job_handlers


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "legalindex.settings"
    report, queries = Path(sys.argv.pop(1)), itertools.count()

    def counted(execute: Any, *statement: Any) -> Any:
        next(queries)
        return execute(*statement)

    figures: dict[str, float] = {}
    try:
        with connection.execute_wrapper(counted):
            if sys.argv[1] == "job":
                figures = run_job(int(sys.argv[2]))
            else:
                run_command()
    finally:
        # `getrusage` would count the memory of the process that started this one.
        kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        report.write_text(json.dumps(figures | {"megabytes": int(kilobytes) / 1000, "queries": next(queries)}))


def run_job(job_id: int) -> dict[str, float]:
    """Its time leaves out the start, which a worker has behind it."""
    django.setup()
    from legalindex.jobs.running import perform

    load_job_handlers()
    start, used = time.perf_counter(), time.process_time()
    perform(job_id)
    return {"ms": 1000 * (time.perf_counter() - start), "cpu_ms": 1000 * (time.process_time() - used)}


if __name__ == "__main__":
    main()
