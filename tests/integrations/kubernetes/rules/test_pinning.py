import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest


@pytest.mark.parametrize(
    ("image", "is_moving"),
    [
        ("app", True),
        ("registry:5000/app", True),
        ("app:latest", True),
        ("app:stable-alpine", True),
        ("app:1.2", False),
        ("app:main-3f2a1c9", False),
        ("app:latest@sha256:abc", False),
        ("${IMAGE}", False),
        ("${REGISTRY}/app:latest", True),
    ],
)
def test_images(image, is_moving):
    found = judge(None, manifest("Pod", f"spec: {{containers: [{{name: app, image: '{image}'}}]}}"))
    assert ("pinning/image medium spec.containers.0.image" in found) == is_moving


@pytest.mark.parametrize(
    ("kind", "fields", "field"),
    [
        ("Application", "spec: {source: {chart: a, targetRevision: '1.*'}}", "spec.source.targetRevision"),
        ("Application", "spec: {sources: [{chart: a, targetRevision: v1.2.3-rc.1}, {targetRevision: HEAD}]}", None),
        ("ApplicationSet", "spec: {template: {spec: {source: {chart: a, targetRevision: '{{version}}'}}}}", None),
        (
            "HelmRelease",
            "spec: {chart: {spec: {chart: a, sourceRef: {kind: HelmRepository}}}}",
            "spec.chart.spec.version",
        ),
        ("HelmRelease", "spec: {chart: {spec: {chart: a, sourceRef: {kind: GitRepository}}}}", None),
        ("OCIRepository", "spec: {ref: {semver: '>=1.0.0'}}", "spec.ref.semver"),
        ("OCIRepository", "spec: {}", "spec.ref.tag"),
        ("OCIRepository", "spec: {ref: {tag: latest, digest: 'sha256:abc'}}", None),
    ],
)
def test_charts(kind, fields, field):
    assert judge(None, manifest(kind, fields)) == ([f"pinning/chart medium {field}"] if field else [])
