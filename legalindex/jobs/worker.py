"""The Celery worker, and the dispatcher that sends whatever is due or has lost its lease."""

import logging
import threading
import time

from django.db import Error, close_old_connections, connection
from django.db.models import Q

from legalindex.jobs.broker import app, send
from legalindex.jobs.kinds import LONG, SOURCES
from legalindex.jobs.queries import jobs_to_send
from legalindex.jobs.running import perform

logger = logging.getLogger(__name__)
DISPATCH_SECONDS = 0.2


@app.task(name="run_job", acks_late=True)
def run_job(job_id: int) -> None:
    close_old_connections()
    perform(job_id)


def dispatch_forever(queues: list[str], kinds: Q) -> None:
    while True:
        try:
            for queue in queues:
                for job in jobs_to_send(queue).filter(kinds)[:20]:
                    send(job)
        except Error as outage:
            logger.warning("The dispatcher waits for the database: %s", outage)
            connection.close()
            time.sleep(2)
        time.sleep(DISPATCH_SECONDS)


def fetch_forever(kinds: Q) -> None:
    """Do the jobs that wait for official sources, so that one that hangs holds up no upload or training."""
    while True:
        try:
            if job := jobs_to_send(SOURCES).filter(kinds).first():
                perform(job.pk)
        except Error as outage:
            logger.warning("Fetching waits for the database: %s", outage)
            connection.close()
            time.sleep(2)
        time.sleep(DISPATCH_SECONDS)


def work(queues: list[str], kinds: Q) -> None:
    """Run a Celery worker, and a dispatcher for these kinds of job, until the process is stopped."""
    threading.Thread(target=dispatch_forever, args=[queues, kinds], daemon=True).start()
    if LONG in queues:
        threading.Thread(target=fetch_forever, args=[kinds], daemon=True).start()
    worker = app.Worker(
        pool_cls="solo", queues=queues, quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True
    )
    worker.start()
