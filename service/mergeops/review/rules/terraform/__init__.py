"""Rules for Terraform resources. A value that only a run could tell never breaks one."""

from mergeops.review.rules.terraform import (
    admin_roles,
    buckets,
    capacity,
    endpoints,
    helm_values,
    pinning,
    policies,
    ports,
    removal,
    safeguards,
    secrets,
    storage,
    tls,
)

RULE_SETS = tuple(
    module.RULES
    for module in (
        admin_roles,
        buckets,
        capacity,
        endpoints,
        helm_values,
        pinning,
        policies,
        ports,
        removal,
        safeguards,
        secrets,
        storage,
        tls,
    )
)
