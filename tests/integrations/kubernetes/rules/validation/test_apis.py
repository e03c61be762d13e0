import pytest

from tests.integrations.kubernetes.rules.validation.judging import violations_of
from tests.samples import dump, manifest


def about_api(api_version, kind, minor=None):
    found = violations_of(manifest(kind, "shop", api_version), minor)
    return [each for each in found if each.field in (("apiVersion",), ("kind",))]


@pytest.mark.parametrize(
    ("api_version", "kind", "field", "fix"),
    [
        ("apps/v1", "Deploymnet", "kind", "Deployment"),
        ("v1", "configmap", "kind", "ConfigMap"),
        ("v1", "Basket", "kind", None),
        ("v1", "Deployment", "apiVersion", "apps/v1"),
        ("app/v1", "Deployment", "apiVersion", "apps/v1"),
        ("apps/v2", "Deployment", "apiVersion", "apps/v1"),
        ("apps/v1", "CronJob", "apiVersion", "batch/v1"),
        ("networking.k8s.io", "Ingress", "apiVersion", "networking.k8s.io/v1"),
        ("networking.k8s.oi/v1", "Ingress", "apiVersion", "networking.k8s.io/v1"),
        ("rbac.k8s.io/v1", "Role", "apiVersion", "rbac.authorization.k8s.io/v1"),
        ("policy/v1beta1", "PodDisruptionBudget", "apiVersion", "policy/v1"),
        ("policy/v1beta1", "PodSecurityPolicy", "apiVersion", None),
        # The newer API has other fields, so the line alone is no fix.
        ("extensions/v1beta1", "Ingress", "apiVersion", None),
    ],
)
def test_what_no_supported_version_serves(api_version, kind, field, fix):
    (violation,) = about_api(api_version, kind)
    assert (violation.rule, violation.in_plan, violation.field, violation.fix) == (
        "invalid/api",
        "failure",
        (field,),
        fix,
    )


@pytest.mark.parametrize(
    ("api_version", "kind", "minor", "verdict", "said"),
    [
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", 26, "invalid/api high", "1.26 removed"),
        (
            "autoscaling/v2beta2",
            "HorizontalPodAutoscaler",
            25,
            "api/deprecated low",
            "works on this environment's 1.25",
        ),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", None, "api/deprecated medium", "1.26 removed"),
        ("batch/v1beta1", "CronJob", 23, "api/deprecated low", "Use `batch/v1`."),
        ("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", 28, "invalid/api high", "only from"),
    ],
)
def test_what_depends_on_the_version(api_version, kind, minor, verdict, said):
    (violation,) = about_api(api_version, kind, minor)
    assert f"{violation.rule} {violation.severity}" == verdict
    assert said in violation.message


@pytest.mark.parametrize(
    ("api_version", "kind"),
    [
        ("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"),
        ("serving.knative.dev/v1", "Service"),
        ("projectcalico.org/v3", "NetworkPolicy"),
        ("autoscaling.k8s.io/v1", "VerticalPodAutoscaler"),
        ("kustomize.config.k8s.io/v1beta1", "Kustomization"),
        ("builtin", "PatchTransformer"),
        ("v1alpha1", "HostnameConfig"),
        ("v1", "Config"),
        ("${API}", "Ingress"),
    ],
)
def test_what_is_not_for_these_rules_to_refuse(api_version, kind):
    assert about_api(api_version, kind) == []


def certificates(kind="Certificate", api_version="cert-manager.io/v1"):
    return {"web/certificate.yaml": dump(manifest(kind, "web", api_version))}


@pytest.mark.parametrize(
    ("misspelt", "suggestion"),
    [
        (certificates("Certifcate"), "kind: Certificate"),
        (certificates(api_version="certmanager.io/v1"), "apiVersion: cert-manager.io/v1"),
        (certificates(api_version="cert-manager.io/V1"), "apiVersion: cert-manager.io/v1"),
    ],
)
def test_a_custom_kind_is_spelt_as_the_rest_of_the_repository_spells_it(reviewed, misspelt, suggestion):
    others = {"api/certificate.yaml": dump(manifest("Certificate", "api", "cert-manager.io/v1"))}
    (finding,) = reviewed(certificates() | others, misspelt).findings
    assert (finding.rule, finding.suggestion) == ("api/unknown-kind", suggestion)
    assert reviewed({"README.md": "a"}, certificates()).findings == []
    assert reviewed({"README.md": "b"}, certificates(api_version="cert-manager.io/v2")).findings == []
