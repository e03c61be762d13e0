"""That Argo CD, Flux or Helm has done its part."""

from typing import Literal

from pydantic import Field

from mergeops.actions.checks.base import BaseCheck


class ArgoSynced(BaseCheck):
    type: Literal["argocd.synced"] = "argocd.synced"
    app: str
    namespace: str | None = None
    """The Application's own; by default, Argo CD's."""
    at_commit: bool = True
    """False for an Application that deploys something other than a branch of this repository."""
    revisions: list[str] = Field([])
    """For a rollback: exactly what must be live."""
    with_workloads: bool = False
    """Also checks each workload that the Application turns out to hold."""

    @property
    def key(self) -> str:
        return f"argocd:{self.cluster or ''}/{self.namespace or ''}/{self.app}"

    @property
    def name(self) -> str:
        if self.revisions:
            return f"Argo CD has rolled {self.app} back to {', '.join(each[:12] for each in self.revisions)}"
        return f"Argo CD has synced {self.app}" + (" to the merged commit" if self.at_commit else "")


class FluxApplied(BaseCheck):
    type: Literal["flux.applied"] = "flux.applied"
    kustomization: str
    namespace: str = "flux-system"

    @property
    def key(self) -> str:
        return f"flux:{self.cluster or ''}/{self.namespace}/{self.kustomization}"

    @property
    def name(self) -> str:
        return f"Flux has applied the merged commit to {self.kustomization}"


class ReleaseDeployed(BaseCheck):
    type: Literal["helm.deployed"] = "helm.deployed"
    release: str
    namespace: str
    after_revision: int = 0
    with_workloads: bool = False
    """Also checks each workload that the deployed revision turns out to hold."""

    @property
    def key(self) -> str:
        return f"helm:{self.cluster or ''}/{self.namespace}/{self.release}"

    @property
    def name(self) -> str:
        return f"The Helm release {self.release} in {self.namespace} is deployed" + (
            ", and its pods stay ready" if self.with_workloads else ""
        )


class ReleaseAbsent(BaseCheck):
    type: Literal["helm.absent"] = "helm.absent"
    release: str
    namespace: str

    @property
    def name(self) -> str:
        return f"The Helm release {self.release} in {self.namespace} is gone"
