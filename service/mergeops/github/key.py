"""The App's private key."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import jwt

from mergeops.core.errors import InputError
from mergeops.core.settings import Settings

Signer = Callable[[dict[str, Any]], str]


def signer_for(settings: Settings) -> Signer:
    if not settings.github_app_id or not settings.github_private_key_file:
        raise InputError("Set MERGEOPS_GITHUB_APP_ID and MERGEOPS_GITHUB_PRIVATE_KEY_FILE.")
    try:
        sign = _signer(settings.github_private_key_file.read_text("utf-8-sig"))
        sign({})
    except OSError as error:
        raise InputError(f"Cannot read MERGEOPS_GITHUB_PRIVATE_KEY_FILE: {error}") from error
    except Exception as error:
        raise InputError(f"{settings.github_private_key_file} is not an RSA private key in PEM form.") from error
    return sign


@lru_cache(maxsize=1)
def _signer(pem: str) -> Signer:
    """Checking an RSA key takes far longer than signing with it, and PyGithub would do so for every token."""
    return partial(jwt.encode, key=jwt.get_algorithm_by_name("RS256").prepare_key(pem), algorithm="RS256")
