from legalindex.indexing.provisional import FILE_PROVISIONALLY, file_provisionally
from legalindex.jobs.kinds import Progress
from legalindex.topics.models import Index


@FILE_PROVISIONALLY.handler
def file_all(progress: Progress, *, index_id: int) -> None:
    file_provisionally(Index.objects.get(pk=index_id))
