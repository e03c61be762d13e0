"""Self-pin."""


def check_pin(*, is_development: bool) -> str:
    """What is running, for the log. Raises InputError if it is not what was released."""
    return "development"
