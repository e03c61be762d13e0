"""The add-ons that create Secrets and ConfigMaps, and which keys those will have where that is certain."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import (
    ANY,
    Claim,
    Provided,
    Reference,
    ReferenceTable,
    created,
    each_at,
    itself,
    keys_in,
    named,
    names_in,
    to,
)
from mergeops.core.resources import FieldPath, Resource

STORE = "external-secrets.io/v1/SecretStore"
NOT_SYNCED = "Its Secret will not be created or refreshed."
# Where each kind names its Secret, if that is not named after the object itself.
SECRET_NAMES: dict[str, FieldPath] = {
    "OnePasswordItem": ("metadata", "name"),
    "VaultSecret": ("metadata", "name"),
    "VaultStaticSecret": ("spec", "destination", "name"),
    "VaultDynamicSecret": ("spec", "destination", "name"),
    "VaultPKISecret": ("spec", "destination", "name"),
}


def external_secret(resource: Resource) -> Iterator[Provided]:
    spec = body(resource).at("spec")
    if spec.at("target", "creationPolicy").text == "None":
        return
    kind = spec.at("target", "manifest", "kind").text or "Secret"
    secret = created(resource, kind, spec.at("target", "name"), parts=_external_keys(spec))
    yield from _with_copies(secret, spec.at("target", "template", "metadata", "annotations"))


def cluster_external_secret(resource: Resource) -> Iterator[Provided]:
    spec = body(resource).at("spec", "externalSecretSpec")
    name = spec.at("target", "name") or body(resource).at("spec", "externalSecretName")
    yield created(resource, "Secret", name, namespace=ANY, parts=_external_keys(spec))


def _external_keys(spec: Node) -> Mapping[str, Mapping[str, FieldPath]]:
    """A template's keys take the place of the fetched ones, unless it merges them."""
    template = spec.at("target", "template")
    if template.at("templateFrom") or spec.at("target", "creationPolicy").text == "Merge":
        return {}
    templated = keys_in(template.at("data"))
    if templated and template.at("mergePolicy").text != "Merge":
        return {"key": templated}
    return {} if spec.at("dataFrom") else {"key": templated | names_in(each_at(spec, "data.*.secretKey"))}


def sealed_secret(resource: Resource) -> Iterator[Provided]:
    spec = body(resource).at("spec")
    keys = keys_in(spec.at("encryptedData"), spec.at("template", "data"))
    notes = spec.at("template", "metadata", "annotations")
    is_patch = any(each.at("sealedsecrets.bitnami.com/patch") for each in (notes, annotations(resource)))
    name = body(resource).at("metadata", "name")
    yield from _with_copies(
        created(resource, "Secret", name, parts={"key": keys} if keys and not is_patch else {}), notes
    )


def certificate(resource: Resource) -> Iterator[Provided]:
    spec = body(resource).at("spec")
    keys = dict.fromkeys(("tls.crt", "tls.key", "ca.crt"), spec.path)
    has_more_keys = spec.at("keystores") or spec.at("additionalOutputFormats")
    secret = created(resource, "Secret", spec.at("secretName"), parts={} if has_more_keys else {"key": keys})
    yield from itself(resource, is_watched=False)
    yield from _with_copies(secret, spec.at("secretTemplate", "annotations"))


def _with_copies(secret: Provided, notes: Node) -> Iterator[Provided]:
    yield secret
    if any("reflection-auto" in each.key or "replicate-to" in each.key for each in notes):
        yield replace(secret, namespace=ANY)


def named_secret(resource: Resource) -> Iterator[Provided]:
    yield created(resource, "Secret", body(resource).at(*SECRET_NAMES[resource.kind]))


def listed_secrets(resource: Resource) -> Iterator[Provided]:
    yield from itself(resource)
    for path in ("spec.secretObjects.*.secretName", "spec.secretTemplates.*.name"):
        yield from (created(resource, "Secret", name) for name in each_at(body(resource), path))


def trust_bundle(resource: Resource) -> Iterator[Provided]:
    for kind, key in (("ConfigMap", "configMap"), ("Secret", "secret")):
        if body(resource).at("spec", "target", key):
            yield Provided(kind, resource.name, ANY)


def issuer(resource: Resource) -> Iterator[Reference]:
    node = body(resource).at("spec", "issuerRef")
    if node.at("group").text in ("", "cert-manager.io"):
        yield named(resource, node, "cert-manager.io/v1/Issuer", "It will not be issued or renewed.")


def written_secret(resource: Resource) -> Iterator[Claim]:
    spec = body(resource).at("spec")
    name = spec.at("secretName") or spec.at("target", "name") or body(resource).at("metadata", "name")
    if (
        resource.namespace
        and spec.at("target", "creationPolicy").text in ("", "Owner")
        and not spec.at("target", "manifest")
    ):
        effect = "Only one of them can own it."
        yield Claim(
            (resource.namespace, name.text), name.text, f"Secret/{name.text}", name.path, effect, "conflict/owners"
        )


TABLE = ReferenceTable(
    refers={
        "ExternalSecret": [
            to(STORE, "spec.secretStoreRef", NOT_SYNCED),
            to(STORE, "spec.data.*.sourceRef.storeRef", NOT_SYNCED),
            to(STORE, "spec.dataFrom.*.sourceRef.storeRef", NOT_SYNCED),
            to(
                "generators.external-secrets.io/v1alpha1/Password", "spec.dataFrom.*.sourceRef.generatorRef", NOT_SYNCED
            ),
        ],
        "PushSecret": [to(STORE, "spec.secretStoreRefs.*", "Nothing will be pushed there.")],
        "Certificate": [issuer],
        "Issuer": [to("Secret", "spec.ca.secretName", "It will issue nothing.")],
    },
    provides={
        "ExternalSecret": external_secret,
        "ClusterExternalSecret": cluster_external_secret,
        "SealedSecret": sealed_secret,
        "Certificate": certificate,
        " ".join(SECRET_NAMES): named_secret,
        "SecretProviderClass SopsSecret": listed_secrets,
        "Bundle": trust_bundle,
        "Issuer ClusterIssuer SecretStore ClusterSecretStore Password": itself,
    },
    claims={"ExternalSecret Certificate": written_secret},
)
