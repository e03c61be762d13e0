"""The yardsticks for a review that reuses work: catalogs that share none, and rendering every target."""

from dataclasses import fields
from unittest import mock

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.core import results


def from_scratch(snapshot, config):
    """The renderers' own cache stays on, since running them again would only cost time."""
    catalog = Catalog(Tree(snapshot), config)
    with mock.patch.object(results, "is_on_disk", lambda: False):
        assert catalog.targets is not None
    return catalog


def all_that_is_known(catalog):
    """Also the fields that two targets may differ in and still be equal."""
    targets = [
        {each.name: getattr(target, each.name) for each in fields(target)}
        | {"owner": target.controller and vars(target.controller), "inputs": catalog.inputs(target)}
        for target in catalog.targets
    ]
    declarations = [each.declaration and (each.declaration.body, each.declaration.beside) for each in catalog.nodes]
    return targets, declarations, catalog.orphans, catalog.leftovers


def rendered_differently(base, head):
    """The keys of the targets that both have, and whose objects or errors differ."""

    def outcome(catalog, key):
        rendered = catalog.rendered(catalog.by_key[key])
        return [(each.identity, each.body) for each in rendered.resources], rendered.error

    return {key for key in base.by_key.keys() & head.by_key if outcome(base, key) != outcome(head, key)}
