"""`mergeops action`"""


def action() -> None:
    raise NotImplementedError
