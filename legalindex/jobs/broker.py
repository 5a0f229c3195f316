"""The Celery app, and sending a job's id to a worker."""

import logging

from celery import Celery
from django.conf import settings
from django.utils import timezone
from kombu.exceptions import OperationalError

from legalindex.jobs.models import Job

logger = logging.getLogger(__name__)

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


def send(job: Job) -> None:
    """A broker that is down is no error: the job's row remains, and is sent again."""
    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            app.send_task("run_job", [job.pk], queue=job.queue, connection=broker, retry=False, ignore_result=True)
    except OperationalError as outage:
        logger.warning("Job %s waits for the broker: %s", job.pk, outage)
