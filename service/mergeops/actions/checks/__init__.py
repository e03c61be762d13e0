"""What success means, as data that is approved with a plan. `apply/verify` judges it."""

from typing import Annotated

from pydantic import Field

from mergeops.actions.checks.alertmanager import AlertmanagerCheck, AlertReceived, SilenceActive, SilenceEnded
from mergeops.actions.checks.base import BaseCheck, Data, ObjectCheck, about
from mergeops.actions.checks.delivery import ArgoSynced, FluxApplied, ReleaseAbsent, ReleaseDeployed
from mergeops.actions.checks.kubernetes import (
    Expected,
    FieldsHold,
    NodeDrained,
    ObjectAbsent,
    ObjectExists,
    OperatorReady,
    PodsInjected,
    PodSucceeded,
    RolloutStopped,
    WorkloadReady,
)
from mergeops.actions.checks.prometheus import (
    Comparator,
    ConditionHolds,
    PlannedEndpoint,
    PlannedRule,
    RulesLoaded,
    TargetsUp,
)
from mergeops.actions.checks.traefik import TraefikItem, TraefikLoaded

__all__ = [
    "AlertReceived",
    "AlertmanagerCheck",
    "ArgoSynced",
    "BaseCheck",
    "Check",
    "Comparator",
    "ConditionHolds",
    "Data",
    "Expected",
    "FieldsHold",
    "FluxApplied",
    "NodeDrained",
    "ObjectAbsent",
    "ObjectCheck",
    "ObjectExists",
    "OperatorReady",
    "PlannedEndpoint",
    "PlannedRule",
    "PodSucceeded",
    "PodsInjected",
    "ReleaseAbsent",
    "ReleaseDeployed",
    "RolloutStopped",
    "RulesLoaded",
    "SilenceActive",
    "SilenceEnded",
    "TargetsUp",
    "TraefikItem",
    "TraefikLoaded",
    "WorkloadReady",
    "about",
]

Check = Annotated[
    ArgoSynced
    | FluxApplied
    | ReleaseDeployed
    | ReleaseAbsent
    | FieldsHold
    | WorkloadReady
    | ObjectExists
    | PodSucceeded
    | NodeDrained
    | SilenceActive
    | SilenceEnded
    | AlertReceived
    | RolloutStopped
    | TraefikLoaded
    | RulesLoaded
    | TargetsUp
    | ConditionHolds
    | OperatorReady
    | PodsInjected
    | ObjectAbsent,
    Field(discriminator="type"),
]
