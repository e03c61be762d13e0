"""Buckets that anyone can read or write. Those that a policy opens are in `policies`."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.addresses import is_left_behind
from mergeops.integrations.terraform.rules.arguments import find, is_false, is_true, kind_of, shown

RULE = "exposure/public-bucket"
PUBLIC: dict[str, Severity] = {
    **dict.fromkeys(("public-read", "authenticated-read", "publicRead", "blob", "container"), "high"),
    **dict.fromkeys(("allUsers", "allAuthenticatedUsers", "READER:allUsers", "READER:allAuthenticatedUsers"), "high"),
    "http://acs.amazonaws.com/groups/global/AllUsers": "high",
    "http://acs.amazonaws.com/groups/global/AuthenticatedUsers": "high",
    **dict.fromkeys(("public-read-write", "publicReadWrite", "WRITER:allUsers", "OWNER:allUsers"), "critical"),
}
GRANTS = {
    "aws_s3_bucket": ("acl", "grant.uri"),
    "aws_s3_bucket_acl": ("acl", "access_control_policy.grant.grantee.uri"),
    "module/s3-bucket": ("acl", "grant.uri"),
    "google_storage_bucket_iam_member": ("member",),
    "google_storage_bucket_iam_binding": ("members",),
    "google_storage_bucket_access_control": ("entity",),
    "google_storage_default_object_access_control": ("entity",),
    "google_storage_bucket_acl": ("predefined_acl", "role_entity"),
    "azurerm_storage_container": ("container_access_type",),
}
ACCESS_BLOCKS = ("aws_s3_bucket_public_access_block", "aws_s3_account_public_access_block")
BLOCK_SWITCHES = ("block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets")


def public_grants(resource: Resource) -> Iterator[Violation]:
    for argument in GRANTS.get(kind_of(resource), ()):
        for field, grant in find(resource.body, argument):
            if isinstance(grant, str) and grant in PUBLIC:
                is_private_valid = argument in ("acl", "predefined_acl", "container_access_type")
                message = f"{shown(grant)} opens the bucket to anyone in the world."
                yield Violation(RULE, PUBLIC[grant], field, message, grant, '"private"' if is_private_valid else None)


def lifted_blocks(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if before and not after and before.kind in ACCESS_BLOCKS and is_left_behind(before, change):
        yield Violation(
            RULE, "high", (), "The public access block is removed, so a policy or an ACL can open the data."
        )
    if not after or kind_of(after) not in (*ACCESS_BLOCKS, "module/s3-bucket"):
        return
    default = after.kind == "module"
    lifted = [
        switch
        for switch in BLOCK_SWITCHES
        if is_false(after.body.get(switch, default)) and (not before or is_true(before.body.get(switch, default)))
    ]
    if lifted:
        message = f"Public access is not blocked ({', '.join(lifted)}), so a policy or an ACL can open the data."
        fix = "true" if len(lifted) == 1 and lifted[0] in after.body else None
        yield Violation(RULE, "high" if before else "medium", (lifted[0],), message, "block", fix)


RULES = RuleSet("terraform", {RULE: "A bucket is open to the public."}, state=[public_grants], change=[lifted_blocks])
