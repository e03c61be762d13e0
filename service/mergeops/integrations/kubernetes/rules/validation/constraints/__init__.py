"""What the API server checks beyond its schemas. Each module has a table from a schema's definition to its checks.

A check is listed only if every supported version of Kubernetes makes it, or it says which versions do.
"""

from mergeops.integrations.kubernetes.rules.validation.checks import Table
from mergeops.integrations.kubernetes.rules.validation.constraints import (
    access,
    autoscaling,
    configuration,
    containers,
    extensions,
    metadata,
    networking,
    pods,
    policies,
    services,
    storage,
    workloads,
)

MODULES = (
    access,
    autoscaling,
    configuration,
    containers,
    extensions,
    metadata,
    networking,
    pods,
    policies,
    services,
    storage,
    workloads,
)
CONSTRAINTS: Table = {name: checks for module in MODULES for name, checks in module.TABLE.items()}
