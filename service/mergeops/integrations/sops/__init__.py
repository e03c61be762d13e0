"""SOPS: what a change does to an encrypted file, as far as that shows without any key.

SOPS encrypts each value by itself, and leaves the keys readable. `files` reads those, `changes` says which were added,
removed or changed, and `rules` finds what exposes a value or keeps the file from being decrypted.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(name="sops", file_rules={"ENC[AES256_GCM,": "rules:judge"}, rules=["rules:RULES"])
