"""`mergeops eval`"""


def evaluate() -> None:
    raise NotImplementedError
