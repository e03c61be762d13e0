"""A repository whose commits stand in for merged plans."""

import yaml

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.tree import Tree
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Placement
from mergeops.plans.deliveries import needs_delivery, parents_first
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.remotes import fetcher_for


class Repository:
    def __init__(self, checkout, chart_hosts=()):
        self.checkout, self.chart_hosts = checkout, chart_hosts

    def merge(self, files):
        """A file's content may be an object."""
        self.checkout.commit(
            {path: yaml.safe_dump(each) if isinstance(each, dict) else each for path, each in files.items()}
        )
        catalog = self.catalog()
        commit = catalog.tree.snapshot.commit

        def contains(revision):
            return revision == commit or revision in self.checkout.git("rev-list", "--ancestry-path", f"{commit}..main")

        return Run(f"plan-{commit[:8]}", catalog, contains)

    def catalog(self, revision="HEAD"):
        snapshot = Snapshot.local(self.checkout.path, Redactor(), revision)
        return Catalog(Tree(snapshot), load_config(snapshot), fetcher_for(*self.chart_hosts))

    def delivery(self, run):
        changes = parents_first(Comparison(self.catalog(f"{run.commit}^"), run.catalog).targets)
        found = [
            deployer_of(each.target).deliver(each, Placement("lab", "lab"), run.catalog)
            for each in changes
            if needs_delivery(each)
        ]
        return [step for steps, _ in found for step in steps], [check for _, checks in found for check in checks]
