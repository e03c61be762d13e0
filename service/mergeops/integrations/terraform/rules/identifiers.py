"""Finds an ARN where AWS wants a name or an id. Both are text to Terraform, so only the apply fails."""

import re
from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import Resource, Unknown

ARN_FOR_NAME = "terraform/arn-for-name"
# By resource type: the arguments that take no ARN, and the attribute that they do take.
WITHOUT_ARNS = {
    re.compile(r"aws_iam_(?:role_policy|role_policy_attachment|instance_profile)"): {"role": "name"},
    re.compile(r"aws_iam_(?:user_policy|user_policy_attachment|access_key)"): {"user": "name"},
    re.compile(r"aws_iam_(?:group_policy|group_policy_attachment)"): {"group": "name"},
    re.compile(r"aws_s3_bucket_(?:policy|versioning|public_access_block|ownership_controls|logging)"): {"bucket": "id"},
    re.compile(r"aws_instance"): {"iam_instance_profile": "name"},
    re.compile(r"aws_\w+"): {"vpc_id": "id", "subnet_id": "id", "security_group_id": "id"},
}
ARN_OF_RESOURCE = re.compile(r"(?:module\.[^.]+\.)*(?:data\.)?aws_\w+\.[\w-]+(?:\[[^\]]*\])?\.arn")


def arns_for_names(resource: Resource) -> Iterator[Violation]:
    arguments = (
        each for kinds, wanted in WITHOUT_ARNS.items() if kinds.fullmatch(resource.kind) for each in wanted.items()
    )
    for argument, attribute in arguments:
        if _is_arn(resource.body.get(argument)):
            message = f"`{argument}` is given an ARN, which AWS refuses there. Use the resource's `{attribute}`."
            yield warning(ARN_FOR_NAME, (argument,), message, "high")


def _is_arn(value: object) -> bool:
    if isinstance(value, Unknown):
        return bool(ARN_OF_RESOURCE.fullmatch(value.expression))
    return isinstance(value, str) and value.startswith("arn:aws")


RULES = RuleSet(
    "terraform",
    {ARN_FOR_NAME: "An AWS resource is given an ARN where it takes a name or an id."},
    state=[arns_for_names],
)
