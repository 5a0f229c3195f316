from legalindex.indexing.retraining import REFRESH, request_training
from legalindex.jobs.kinds import Progress
from legalindex.topics.models import Index


@REFRESH.handler
def refresh(progress: Progress, *, index_id: int, code_id: int) -> None:
    request_training(Index.objects.get(pk=index_id))
