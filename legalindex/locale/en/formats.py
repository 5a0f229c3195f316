from legalindex.locale.formats import DATE_FORMAT, DATE_INPUT_FORMATS, DATETIME_FORMAT  # noqa: F401

WRITTEN_DECIMAL_SEPARATOR = "."
