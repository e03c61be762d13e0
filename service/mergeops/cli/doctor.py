"""`mergeops doctor`"""


def doctor() -> None:
    raise NotImplementedError
