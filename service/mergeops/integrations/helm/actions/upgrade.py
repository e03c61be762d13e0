"""Upgrades a release."""

from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart import ChartAction
from mergeops.kube.cluster import Reader


class Upgrade(ChartAction):
    """Upgrades a Helm release to a chart and values. Where its values are in git, edit them instead."""

    op: Literal["helm.upgrade"] = "helm.upgrade"

    def describe(self) -> str:
        return f"Upgrade the release {self.release} in {self.namespace} with {self._chart_label()}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        prepared = super().prepared(catalog, reader)
        # A misspelt name must not become a second release. A target that git declares is meant to exist.
        if prepared.from_revision == 0 and not self.follows_merge:
            raise InputError(f"There is no release {self.release} in {self.namespace}. helm.install makes one.")
        return prepared
