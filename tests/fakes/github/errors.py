"""The two ways in which a request fails."""

from tests.fakes.server import Response


class ApiError(Exception):
    """An error that GitHub gives in the normal course of things, and that a client should handle."""

    def __init__(self, status, message, *errors, headers=None):
        super().__init__(" ".join([message, *map(str, errors)]))
        body = {"message": message, "status": str(status)} | ({"errors": errors} if errors else {})
        self.response = Response.json(status, body, headers)


class ContractError(ApiError):
    """An error that a correct client never causes. It also fails the test."""


def not_found():
    return ApiError(404, "Not Found")


def unprocessable(reason):
    return ApiError(422, "Validation Failed", reason)
