"""Which of the objects that its sources give an Application really applies."""

from collections.abc import Hashable, Iterable

from mergeops.core.resources import Resource, dig

TEST_HOOKS = frozenset({"test", "test-success", "test-failure"})


def applied_objects(resources: Iterable[Resource]) -> list[Resource]:
    """Of two objects with the same identity the last wins, and a Helm test is never run."""
    by_identity: dict[Hashable, Resource] = {}
    for each in resources:
        # `identity` lacks the hash that Kustomize gives a generated object, and all `generateName` objects count.
        name = dig(each.body, "metadata", "name") if each.family == "kubernetes" else None
        by_identity[(each.identity, str(name)) if name else each] = each
    return [each for each in by_identity.values() if not _is_only_a_test(each)]


def _is_only_a_test(resource: Resource) -> bool:
    annotations = dig(resource.body, "metadata", "annotations")
    hooks = {each.strip() for each in str(dig(annotations, "helm.sh/hook")).split(",")}
    return hooks <= TEST_HOOKS and not dig(annotations, "argocd.argoproj.io/hook")
