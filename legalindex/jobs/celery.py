"""The Celery app, and the dispatcher that sends whatever is due or has lost its lease."""

import logging
import threading
import time

from celery import Celery
from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models import Q
from django.utils import timezone
from kombu.exceptions import OperationalError

from legalindex.jobs.models import Job
from legalindex.jobs.queries import jobs_to_send
from legalindex.jobs.running import perform

logger = logging.getLogger(__name__)
DISPATCH_SECONDS = 0.2

app = Celery("legalindex", broker=settings.CELERY_BROKER_URL, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "polling_interval": 0.05 if settings.CELERY_BROKER_URL == "memory://" else 1,
        "global_keyprefix": settings.BROKER_KEY_PREFIX,
        "socket_connect_timeout": 1,
    },
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)


@app.task(name="run_job", acks_late=True)
def run_job(job_id: int) -> None:
    close_old_connections()
    perform(job_id)


def send(job: Job) -> None:
    """A broker that is down is no error: the job's row remains, and is sent again."""
    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            run_job.apply_async([job.pk], queue=job.queue, connection=broker, retry=False)
    except OperationalError as outage:
        logger.warning("Job %s waits for the broker: %s", job.pk, outage)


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


def work(queues: list[str], kinds: Q) -> None:
    """Run a Celery worker, and a dispatcher for these kinds of job, until the process is stopped."""
    threading.Thread(target=dispatch_forever, args=[queues, kinds], daemon=True).start()
    worker = app.Worker(
        pool_cls="solo", queues=queues, quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True
    )
    worker.start()
