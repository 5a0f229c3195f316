from legalindex.indexing.units import units_of
from legalindex.jobs.kinds import Progress, Result
from legalindex.learning.tree_health import CHECK_HEALTH, FIND_ARTICLES, check_health, find_candidates
from legalindex.topics.models import Index


@CHECK_HEALTH.handler
def check(progress: Progress, *, index_id: int) -> None:
    check_health(index=Index.objects.get(pk=index_id), progress=progress)


@FIND_ARTICLES.handler
def find_articles(progress: Progress, *, index_id: int, key: str) -> Result:
    index = Index.objects.get(pk=index_id)
    ids = find_candidates(index=index, key=key)
    units = units_of(index).in_bulk(ids)
    return {"units": [units[pk].address | {"unit": str(pk)} for pk in ids if pk in units]}
