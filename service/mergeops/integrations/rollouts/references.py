"""What a Rollout refers to, and the labels that it adds to its pods during an update."""

from collections.abc import Iterator
from functools import partial

from mergeops.contracts.node import body
from mergeops.contracts.references import Provided, Reference, ReferenceTable, each_at, itself, named, to
from mergeops.core.resources import Resource

API = "argoproj.io/v1alpha1"
RULE = "rollouts/reference"
SERVICES = (
    "canary.stableService",
    "canary.canaryService",
    "canary.pingPong.pingService",
    "canary.pingPong.pongService",
    "blueGreen.activeService",
    "blueGreen.previewService",
)
ANALYSES = (
    "canary.analysis.templates",
    "canary.steps.*.analysis.templates",
    "canary.steps.*.experiment.analyses",
    "blueGreen.prePromotionAnalysis.templates",
    "blueGreen.postPromotionAnalysis.templates",
)
ROUTING = "spec.strategy.canary.trafficRouting"
STALLED = "Its updates will not go ahead."

strictly_to = partial(to, effect=STALLED, rule=RULE, is_strict=True)


def analysis_templates(rollout: Resource) -> Iterator[Reference]:
    for entry in (each for path in ANALYSES for each in each_at(body(rollout), f"spec.strategy.{path}.*")):
        kind = "ClusterAnalysisTemplate" if entry.at("clusterScope") else "AnalysisTemplate"
        yield named(rollout, entry.at("templateName"), f"{API}/{kind}", STALLED, rule=RULE, is_strict=True)


def rollout_and_marked_pods(rollout: Resource) -> Iterator[Provided]:
    yield from itself(rollout)
    spec = body(rollout).at("spec")
    usual = spec.at("template", "metadata", "labels") or spec.at("selector", "matchLabels")
    for added in each_at(spec, "strategy.*.*.labels"):
        labels = {each.key: each.value for each in (*usual, *added)}
        yield Provided("Pod", rollout.name, rollout.namespace, labels, labels_path=added.path)


TABLE = ReferenceTable(
    refers={
        "Rollout": [
            strictly_to("apps/v1/Deployment", "spec.workloadRef"),
            *(strictly_to("Service", f"spec.strategy.{path}") for path in SERVICES),
            strictly_to("traefik.io/v1alpha1/TraefikService", f"{ROUTING}.traefik.weightedTraefikServiceName"),
            to("networking.k8s.io/v1/Ingress", f"{ROUTING}.nginx.stableIngress", STALLED, rule=RULE),
            to("networking.k8s.io/v1/Ingress", f"{ROUTING}.alb.ingress", STALLED, rule=RULE),
            analysis_templates,
        ]
    },
    provides={"Rollout": rollout_and_marked_pods, "AnalysisTemplate ClusterAnalysisTemplate": itself},
    live_referrers={
        kind: [f"{API}/Rollout"] for kind in ("Service", "TraefikService", "AnalysisTemplate", "Deployment")
    },
)
