from legalindex.indexing.retraining import TRAIN
from legalindex.jobs.kinds import Progress
from legalindex.learning.training import train_index
from legalindex.topics.models import Index


@TRAIN.handler
def train(progress: Progress, *, index_id: int) -> None:
    train_index(index=Index.objects.get(pk=index_id), progress=progress)
