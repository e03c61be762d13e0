"""Reads what an API server says when it refuses an object or warns about one. No I/O."""

import re

from mergeops.kube.api import ApiError

# A 403 may also come from RBAC, another authorizer or a proxy. Those say nothing about the object.
FROM_ADMISSION = re.compile(
    r"ValidatingAdmissionPolicy '.*' (with binding '.*' )?denied request"
    r'|admission webhook ".*" denied the request'
    r"|violates PodSecurity"
    r"|is forbidden: \[?((exceeded|failed) quota|(maximum|minimum) \S+ usage per|\S+ max limit to request ratio)"
    r"|is forbidden: only dynamically provisioned pvc can be resized"
)
# Server-side apply answers 500 to a field that the schema lacks, or that has the wrong type.
MALFORMED = "failed to create typed patch object"
NO_DRY_RUN = "does not support dry run"
# What stands before a list of reasons.
LEAD_IN = re.compile(r'^.*?(?:is invalid: |(?:violates|would violate) PodSecurity "[^"]*": )')
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|, |.', re.DOTALL)


def is_about_the_object(error: ApiError) -> bool:
    """Whether the server judged the object, as against the caller, or failed for reasons of its own."""
    message = str(error)
    if FROM_ADMISSION.search(message):
        return True
    if error.status == 500:
        return MALFORMED in message
    return error.status in (400, 413, 422) and NO_DRY_RUN not in message


def reasons_in(message: str) -> set[str]:
    """The separate complaints of one message, so that fewer of the same can be told from new ones."""
    lead_in = LEAD_IN.match(message)
    if not lead_in:
        return {message}
    listed = message[lead_in.end() :]
    if listed.startswith("[") and listed.endswith("]"):
        listed = listed[1:-1]
    reasons, depth = [""], 0
    for token in TOKEN.findall(listed):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == ", " and depth == 0:
            reasons.append("")
        else:
            reasons[-1] += token
    return set(reasons)
