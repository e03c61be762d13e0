"""The images, charts and modules of a target, and which of two versions is the older."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field, fields_in, workload_of
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.workload_fields import image_slots
from mergeops.apps.fields import spell
from mergeops.core.resources import Unknown, dig
from mergeops.core.versions import newest_first

# Such as `v12`, `1.4.0-rc.1` or `release-2024.06`. A commit's hash has digits too, but no order.
NUMBERED = re.compile(r"(?P<prefix>[a-z_-]*)(?P<numbers>\d+(?:[._]\d+)*)(?P<suffix>[-+].*)?")
HASH = re.compile(r"(?:sha-|git-)?[0-9a-f]{7,}")
# An operator's resource gives the version to run as `spec.version`. In these, it is an API's or a chart's.
API_KINDS = ("APIService", "CustomResourceDefinition", "HelmChart")
VERSION_ATTRIBUTE = re.compile(r"(?!api_)(\w+_)?(version|image|image_uri|image_tag|docker_tag)")


def image_fields(app: Deployed) -> Iterator[Field]:
    """The app's main container comes first."""
    slots = [each for each in image_slots(app.rendered, app.target.app) if not each.obstacle and each.value]
    slots.sort(key=lambda each: (each.is_short_lived, each.is_helper, app.neutral(each.workload) != app.target.app))
    for slot in slots:
        where = workload_of(app, slot.resource, slot.steps) if slot.is_rendered else app.neutral(slot.label)
        note = None if slot.is_rendered or slot.image.version else "The chart chooses the tag."
        if str(slot.image):
            yield Field(app, slot.resource, slot.steps, "image", where, _reference, is_version=True, note=note)


def chart_fields(app: Deployed) -> Iterator[Field]:
    for chart in (each for each in (*app.objects, *app.settings) if each.family == "chart"):
        if chart.body["version"]:
            where = chart.body["name"] + ("" if chart.body["repository"] else " (local)")
            yield Field(app, chart, ("version",), "chart version", where, is_version=True)


def version_fields(app: Deployed) -> Iterator[Field]:
    """Image tags, the versions of charts from elsewhere, and whatever an operator or Terraform calls a version."""
    for field in image_fields(app):
        if (image := Image.parse(field.value)).version:
            yield replace(field, what="image tag", where=image.name or field.where, read=_version)
    yield from (each for each in chart_fields(app) if each.resource.body["repository"] or each.resource in app.objects)
    for resource in (each for each in app.objects if each.family == "kubernetes" and each.kind not in API_KINDS):
        if isinstance(dig(resource.body, "spec", "version"), str):
            yield Field(app, resource, ("spec", "version"), "version", app.neutral(resource.label), is_version=True)
    for resource in (each for each in app.objects if each.family == "terraform" and each.kind != "terraform"):
        for steps, value in fields_in(resource.body):
            is_source = resource.kind.startswith("module") and steps == ("source",) and "ref=" in str(value)
            is_version = len(steps) == 1 and VERSION_ATTRIBUTE.fullmatch(str(steps[0]))
            if (is_source or is_version) and not isinstance(value, Unknown):
                yield Field(app, resource, steps, spell(steps), app.neutral(resource.name), is_version=True)


def older(one: str, other: str) -> str | None:
    """None unless both are numbered in the same way."""
    tags = [each.partition("@")[0] for each in (one, other)]
    first, second = (None if HASH.fullmatch(each) else NUMBERED.fullmatch(each) for each in tags)
    if not first or not second or first["prefix"].strip("v") != second["prefix"].strip("v"):
        return None
    # `8.4` often stands for the newest `8.4.x`.
    if first["numbers"].startswith(f"{second['numbers']}.") or second["numbers"].startswith(f"{first['numbers']}."):
        return None
    numbers = [f"{each['numbers']}{each['suffix'] or ''}" for each in (first, second)]
    is_candidate = all(re.fullmatch(r"|-(rc|alpha|beta)[.\d]*", each["suffix"] or "") for each in (first, second))
    if numbers[0] == numbers[1] or (first["numbers"] == second["numbers"] and not is_candidate):
        return None
    return other if newest_first(numbers)[0] == numbers[0] else one


def _reference(value: Any) -> str | None:
    return str(Image.from_values(value)) or None


def _version(value: Any) -> str | None:
    return Image.from_values(value).version or None
