"""`mergeops setup`"""


def setup() -> None:
    raise NotImplementedError
