"""How Dutch and Italian write numbers and dates, in the place of Django's own formats. English shares the dates."""

# Templates also write numbers into addresses, form values and charts, where a comma would break them.
DECIMAL_SEPARATOR = "."
# For numbers that people read: see the filters `percent` and `decimals`.
WRITTEN_DECIMAL_SEPARATOR = ","
# As in the Official Journal. Unlike a point, it cannot be mistaken for a decimal sign.
THOUSAND_SEPARATOR = "\N{NO-BREAK SPACE}"

DATE_FORMAT = "j F Y"
DATETIME_FORMAT = "j F Y, H:i"
# A browser's date field understands no other.
DATE_INPUT_FORMATS = ["%Y-%m-%d"]
