class Refused(Exception):
    """The rules do not allow this action, so it changes nothing."""


def refuse_if(condition, reason):
    if condition:
        raise Refused(reason)
