"""What extends the API server: CustomResourceDefinitions and admission webhooks."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Format,
    Table,
    exactly_one_of,
    fields,
    inside,
    not_blank,
    one_of,
    required,
    unique,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    ABSOLUTE_PATH,
    DNS_LABEL,
    PORT,
    SUBDOMAIN,
    between,
    matching,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

FAILURE_POLICY = one_of("Fail Ignore")
WEBHOOK_NAME = matching(rf"(?=.*\..*\.){SUBDOMAIN}", "a domain name with at least three parts")
CRD_GROUP = matching(rf"(?=.*\.){SUBDOMAIN}", "a domain name with a dot in it")


def named_after_kind(crd: Node) -> Iterator[Problem]:
    plural, group, name = crd.at("spec", "names", "plural"), crd.at("spec", "group"), crd.at("metadata", "name")
    if plural and group and name.text != f"{plural.text}.{group.text}":
        yield Problem(
            "value", name, "must be the plural and the group, joined by a dot", True, rests_on=(plural, group)
        )


def one_stored_version(spec: Node) -> Iterator[Problem]:
    flags = tuple(each.at("storage") for each in spec.at("versions"))
    if flags and sum(each.is_true for each in flags) != 1:
        yield Problem(
            "value", spec.at("versions"), "must have exactly one version with `storage: true`", rests_on=flags
        )


def typed_root(schema: Node) -> Iterator[Problem]:
    if not schema.at("x-kubernetes-preserve-unknown-fields").is_true:
        yield from required("type")(schema)


def wildcards_alone(rule: Node) -> Iterator[Problem]:
    for values in (rule.at(name) for name in ("apiGroups", "apiVersions", "operations")):
        if "*" in values.texts and len(values.texts) > 1:
            yield Problem("value", values, "must not have other items beside `*`")


def speaks_known_version(webhook: Node) -> Iterator[Problem]:
    versions = webhook.at("admissionReviewVersions")
    if versions and {"v1", "v1beta1"}.isdisjoint(versions.texts):
        yield Problem("value", versions, "must include `v1` or `v1beta1`", rests_on=(versions,))


WEBHOOK = [
    speaks_known_version,
    unique("admissionReviewVersions"),
    fields(name=WEBHOOK_NAME, sideEffects=one_of("None NoneOnDryRun"), timeoutSeconds=between(1, 30)),
    fields(failurePolicy=FAILURE_POLICY, matchPolicy=one_of("Exact Equivalent"), admissionReviewVersions=DNS_LABEL),
    fields(reinvocationPolicy=one_of("Never IfNeeded")),
    not_blank("failurePolicy", "matchPolicy", "reinvocationPolicy"),
]
RULE = [
    required("apiGroups", "apiVersions", "operations", "resources"),
    fields(operations=one_of("CREATE UPDATE DELETE CONNECT *"), scope=one_of("Cluster Namespaced *")),
    wildcards_alone,
]

TABLE: Table = {
    "apiextensions.CustomResourceDefinition": [named_after_kind],
    "apiextensions.CustomResourceDefinitionSpec": [
        fields(group=CRD_GROUP, scope=one_of("Namespaced Cluster")),
        unique("versions", "name"),
        one_stored_version,
    ],
    "apiextensions.CustomResourceDefinitionNames": [
        fields(plural=DNS_LABEL, singular=DNS_LABEL, shortNames=DNS_LABEL),
        fields(kind=matching(r"[A-Za-z][A-Za-z0-9-]*", "letters and digits", 63)),
    ],
    "apiextensions.CustomResourceDefinitionVersion": [
        fields(name=DNS_LABEL),
        required("schema.openAPIV3Schema"),
        inside("schema.openAPIV3Schema", fields(type=one_of("object")), typed_root),
    ],
    "admissionregistration.MutatingWebhookConfiguration": [unique("webhooks", "name")],
    "admissionregistration.ValidatingWebhookConfiguration": [unique("webhooks", "name")],
    "admissionregistration.MutatingWebhook": WEBHOOK,
    "admissionregistration.ValidatingWebhook": WEBHOOK,
    "admissionregistration.RuleWithOperations": RULE,
    "admissionregistration.NamedRuleWithOperations": RULE,
    "admissionregistration.WebhookClientConfig": [
        exactly_one_of("service", "url"),
        fields(url=Format("an https address", lambda value: str(value).lower().startswith("https://"), False)),
    ],
    "admissionregistration.ServiceReference": [fields(port=PORT, path=ABSOLUTE_PATH)],
}
