"""Applies the `commonMetadata` of a Kustomization or a HelmRelease."""

from dataclasses import replace
from typing import Any

from mergeops.apps.documents import overlay
from mergeops.core.resources import Resource, dig


def with_common_metadata(resource: Resource, common: Any) -> Resource:
    """It wins over the object's own labels and annotations, and reaches neither selectors nor pod templates."""
    added = {key: dig(common, key) for key in ("labels", "annotations") if dig(common, key)}
    if not added or resource.family != "kubernetes":
        return resource
    return replace(resource, body=overlay(resource.body, {"metadata": added}))
