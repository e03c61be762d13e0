"""The objects that a Kustomization or a HelmRelease has applied."""

from typing import Literal

from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.clusters import Binding, matches
from mergeops.integrations.flux.tools.base import FluxObjectTool, show
from mergeops.kube.cluster import Ref


class GetInventory(FluxObjectTool):
    """The objects that a Kustomization or a HelmRelease last applied. These are all that it can prune."""

    name = "flux_inventory"
    narrow_hint = "Give `only_kind`."
    kind: Literal["Kustomization", "HelmRelease"] = "Kustomization"
    only_kind: str | None = None
    """Such as `Deployment`."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = self.find(reader, self.kind)
        if (inventory := found.inventory) is None:
            cause = "It has applied nothing yet"
            if found.kind == "HelmRelease":
                cause += ", or Flux is older than 2.8"
            show(output, reader, found, "inventory", [f"Flux has recorded no inventory. {cause}."])
            return
        visible = [each for each in inventory if _is_in_scope(each, workspace.live.binding)]
        lines = [f"Objects: {len(inventory)}. Those that leave its source are {'deleted' if found.prunes else 'kept'}."]
        if found.is_remote:
            lines.append("They are in another cluster.")
        if hidden := len(inventory) - len(visible):
            lines.append(f"Not shown: {hidden} outside this repository's scope.")
        wanted = (each for each in visible if not self.only_kind or each.kind.lower() == self.only_kind.lower())
        rows = sorted((each.kind, each.namespace or "", each.name, each.api_version) for each in wanted)
        show(output, reader, found, "inventory", [*lines, table(("KIND", "NAMESPACE", "NAME", "API VERSION"), rows)])


def _is_in_scope(ref: Ref, binding: Binding | None) -> bool:
    if not binding:
        return True
    if ref.kind == "Namespace":
        return matches(ref.name, binding.readable_namespaces)
    if ref.namespace:
        return matches(ref.namespace, binding.readable_namespaces)
    return matches(ref.kind, [*binding.cluster_kinds, *binding.read_only_cluster_kinds])
