"""Installs a chart."""

from typing import Literal

from mergeops.integrations.helm.actions.chart import ChartAction


class Install(ChartAction):
    """Installs a Helm chart as a release. If the release exists, it is upgraded."""

    op: Literal["helm.install"] = "helm.install"

    def describe(self) -> str:
        if self.from_revision:
            return f"Upgrade the existing release {self.release} in {self.namespace} with {self._chart_label()}"
        return f"Install {self._chart_label()} as the release {self.release} in {self.namespace}"
