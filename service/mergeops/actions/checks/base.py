"""What every check has."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from mergeops.systems.cluster import Ref


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class BaseCheck(Data):
    cluster: str | None = None


class ObjectCheck(BaseCheck):
    api_version: str | None = None
    """If it is not known, the cluster's discovery resolves `kind`."""
    kind: str
    object: str
    namespace: str | None = None
    via: str | None = None
    """The `key` of the check on whatever delivers the object."""

    @property
    def ref(self) -> Ref:
        return Ref(self.api_version or "", self.kind, self.object, self.namespace)


def about(ref: Ref, cluster: str | None, via: str | None = None) -> dict[str, Any]:
    """The fields that point an `ObjectCheck` at one object."""
    place = {"api_version": ref.api_version or None, "kind": ref.kind, "object": ref.name, "namespace": ref.namespace}
    return place | {"cluster": cluster, "via": via}
