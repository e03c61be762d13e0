"""What Flux's objects refer to: their sources, what they wait for, and where they take values from."""

from collections.abc import Iterator

from mergeops.contracts.node import body
from mergeops.contracts.references import Provided, Reference, ReferenceTable, created, itself, named, to
from mergeops.core.resources import Resource

SOURCE = "source.toolkit.fluxcd.io/v1/GitRepository"
SOURCES = "GitRepository OCIRepository HelmRepository Bucket"
IMAGES = "image.toolkit.fluxcd.io/v1beta2"
STALLED = "Flux will not reconcile it."
WAITS = "Flux will wait for that, and not reconcile it."


def health_checks(kustomization: Resource) -> Iterator[Reference]:
    spec = body(kustomization).at("spec")
    # With `wait`, Flux ignores the list. With `kubeConfig`, the objects are in another cluster.
    if not spec.at("wait").is_true and not spec.at("kubeConfig"):
        for check in spec.at("healthChecks"):
            if check.at("namespace"):
                yield named(kustomization, check, "", "It will never be ready.", need="expected")


def release_and_namespace(release: Resource) -> Iterator[Provided]:
    yield from itself(release)
    spec = body(release).at("spec")
    if spec.at("install", "createNamespace").is_true and spec.at("targetNamespace"):
        yield created(release, "Namespace", spec.at("targetNamespace"), namespace=None, is_watched=False)


def generated_artifacts(generator: Resource) -> Iterator[Provided]:
    for artifact in body(generator).at("spec", "artifacts"):
        yield created(generator, "ExternalArtifact", artifact.at("name"))


TABLE = ReferenceTable(
    refers={
        "Kustomization": [
            to("kustomize.toolkit.fluxcd.io/v1/Kustomization", "spec.dependsOn.*", WAITS, is_prerequisite=True),
            to("ConfigMap", "spec.postBuild.substituteFrom.*", STALLED),
            to("Secret", "spec.decryption.secretRef", STALLED, need="presumed"),
            health_checks,
        ],
        "HelmRelease": [
            to("helm.toolkit.fluxcd.io/v2/HelmRelease", "spec.dependsOn.*", WAITS, is_prerequisite=True),
            to(SOURCE, "spec.chart.spec.sourceRef", STALLED),
            to(SOURCE, "spec.chartRef", STALLED),
            to("ConfigMap", "spec.valuesFrom.*", STALLED, part=("key", "valuesKey")),
        ],
        "Kustomization HelmChart ImageUpdateAutomation": [to(SOURCE, "spec.sourceRef", STALLED)],
        "Kustomization HelmRelease": [to("ServiceAccount", "spec.serviceAccountName", STALLED, need="presumed")],
        # Credentials are mostly put in the cluster by hand.
        f"{SOURCES} ImageRepository Provider Receiver": [to("Secret", "spec.secretRef", STALLED, need="presumed")],
        "ImagePolicy": [to(f"{IMAGES}/ImageRepository", "spec.imageRepositoryRef", STALLED)],
        "Alert": [to("notification.toolkit.fluxcd.io/v1beta3/Provider", "spec.providerRef", "Nothing will be sent.")],
    },
    provides={
        f"{SOURCES} HelmChart Kustomization ImageRepository Provider": itself,
        "HelmRelease": release_and_namespace,
        "ArtifactGenerator": generated_artifacts,
    },
    always_there={"GitRepository": ["flux-system"], "OCIRepository": ["flux-system"], "Kustomization": ["flux-system"]},
)
