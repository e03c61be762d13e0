"""The GitHub App's identity: its key, the JWTs that it signs and the installation tokens that they buy."""

import secrets
import time
from dataclasses import dataclass
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.fakes.github.errors import ApiError, not_found
from tests.fakes.github.objects import account

ID = 424242
SLUG = "mergeops-test"
LOGIN = f"{SLUG}[bot]"
PERMISSIONS = {
    "checks": "write",
    "contents": "write",
    "issues": "write",
    "merge_queues": "read",
    "metadata": "read",
    "pull_requests": "write",
    "statuses": "write",
}
EVENTS = ["issue_comment", "issues", "merge_group", "pull_request", "pull_request_review_comment", "push"]
PROFILE = {
    "id": ID,
    "slug": SLUG,
    "name": SLUG,
    "html_url": f"https://github.example/apps/{SLUG}",
    "owner": account("acme", "Organization"),
    "permissions": PERMISSIONS,
    "events": EVENTS,
}

_LEVELS = [None, "read", "write", "admin"]


@cache
def _key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def private_key():
    return _key().private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()


def verify_jwt(token):
    try:
        claims = jwt.decode(token, _key().public_key(), ["RS256"], options={"require": ["iat", "exp", "iss"]})
    except jwt.InvalidTokenError as error:
        raise ApiError(401, f"A JSON web token could not be decoded: {error}") from error
    if str(claims["iss"]) != str(ID):
        raise ApiError(401, "'Issuer' claim ('iss') is not this App")
    if claims["exp"] > time.time() + 600:
        raise ApiError(401, "'Expiration time' claim ('exp') is too far in the future")


def _covers(permissions, name, level):
    return _LEVELS.index(permissions.get(name)) >= _LEVELS.index(level)


@dataclass
class Grant:
    """What one installation token may do."""

    owner: str
    repositories: list | None  # None stands for all of the owner's, later ones included.
    permissions: dict
    expires: float

    def require(self, repo, permission, level):
        listed = self.repositories is None or repo in self.repositories
        if repo.owner.lower() != self.owner.lower() or not listed:
            raise not_found()
        if not _covers(self.permissions, permission, level):
            headers = {"X-Accepted-GitHub-Permissions": f"{permission}={level}"}
            raise ApiError(403, "Resource not accessible by integration", headers=headers)


class Grants(dict):
    """Every installation token issued, with its grant."""

    def issue(self, owner, repositories, permissions, granted=PERMISSIONS):
        if not all(_covers(granted, name, level) for name, level in permissions.items()):
            raise ApiError(422, "The permissions requested are not granted to this installation.")
        expires = int(time.time()) + 3600
        claims = {"iss": "github", "exp": expires, "jti": secrets.token_hex(16)}
        token = f"ghs_{ID}_{jwt.encode(claims, _key(), 'RS256')}"
        self[token] = Grant(owner, repositories, {"metadata": "read"} | (permissions or granted), expires)
        return token

    def verify(self, token):
        if token not in self or self[token].expires <= time.time():
            raise ApiError(401, "Bad credentials")
        return self[token]
