"""A target's environment variables, and Terraform's input variables."""

import re
from collections.abc import Iterator

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field, fields_in, variable_field, variable_name, workload_of
from mergeops.apps.fields import Steps, spell, value_at
from mergeops.core.resources import Resource, dig, items_at

VARIABLES_KEY = re.compile(r"env|extraEnv|(extra)?envVars", re.IGNORECASE)
UNSEEN_KEYS = "all keys of the "


def variable_fields(app: Deployed) -> Iterator[Field]:
    for resource in (each for each in app.objects if each.family in ("kubernetes", "values")):
        # As in Kubernetes, `env` wins over `envFrom`, and within each the last one wins.
        own, taken = dict[object, Field](), dict[object, Field]()
        for steps, _ in fields_in(resource.body) if resource.kind != "CustomResourceDefinition" else ():
            if (name := variable_name(resource, steps)) and VARIABLES_KEY.fullmatch(str(steps[-3])):
                own[steps[:-3], name] = variable_field(app, resource, steps, name)
            elif len(steps) > 1 and isinstance(steps[-1], str) and VARIABLES_KEY.fullmatch(str(steps[-2])):
                own[steps[:-2], steps[-1]] = Field(app, resource, steps, steps[-1], workload_of(app, resource, steps))
            elif steps[-1:] == ("name",) and steps[-4:-3] == ("envFrom",):
                for field in _taken_from(app, resource, steps):
                    taken[steps if is_unseen(field) else steps[:-4], field.what] = field
        yield from (taken | own).values()
    for resource in (each for each in app.settings if each.family == "terraform" and each.kind == "var"):
        yield from (Field(app, resource, steps, spell(steps), "") for steps, _ in fields_in(resource.body))


def is_unseen(field: Field) -> bool:
    """Whether it only names a Secret or a ConfigMap, any of whose keys is a variable."""
    return field.what.startswith(UNSEEN_KEYS)


def _taken_from(app: Deployed, workload: Resource, steps: Steps) -> Iterator[Field]:
    kind = "Secret" if "secretRef" in steps else "ConfigMap"
    source = Field(app, workload, steps, UNSEEN_KEYS + kind, workload_of(app, workload, steps))
    named = (each for each in app.objects if dig(each.body, "metadata", "name") == source.value)
    if found := next((each for each in named if each.kind == kind == "ConfigMap"), None):
        prefix = value_at(workload.body, (*steps[:-2], "prefix")) or ""
        for path, _ in items_at(found.body, "data"):
            yield Field(app, found, path, f"{prefix}{path[-1]}", source.where)
    else:
        yield source
