from legalindex.locale.formats import *  # noqa: F403
