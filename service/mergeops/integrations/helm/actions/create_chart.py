"""`helm.create_chart`: generates a new chart in the repository, from the templates in `chart_files/`."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.charts import metadata
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.paths import real_path
from mergeops.apps.render import sandbox
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import ancestors
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.action import AppEvent, Edited, GitAction
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart_fields import (
    Autoscaling,
    Ingress,
    ObjectName,
    Port,
    Probes,
    Replicas,
    Resources,
    SecretKey,
    Text,
    Variable,
)
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.kubernetes.objects import render_problem
from mergeops.remote.fetcher import OFFLINE
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import Place

FILES = Path(__file__).with_name("chart_files")
# Helm's own templates are full of Jinja's braces, so in them only this is replaced.
NAME_MARK = b"<CHART>"


class CreateChart(GitAction):
    """Generate a new Helm chart for a stateless app, linted and rendered. It deploys nothing by itself."""

    op: Literal["helm.create_chart"] = "helm.create_chart"
    name: Annotated[str, StringConstraints(pattern=r"^[a-z]([a-z0-9-]{0,51}[a-z0-9])?$")]
    image: str
    """With its tag or digest."""
    path: str | None = None
    """The chart's folder. By default, where the repository's other charts are."""
    description: Annotated[str, StringConstraints(max_length=200)] | None = None
    port: Port | None = None
    """That the app listens on. None for a worker."""
    replicas: Replicas = 1
    command: list[Text] = Field(default_factory=list)
    args: list[Text] = Field(default_factory=list)
    resources: Resources = Resources()
    probes: Probes = Probes()
    env: dict[Variable, Text] = Field(default_factory=dict)
    """Never a secret's value."""
    env_from_secret_keys: dict[Variable, SecretKey] = Field(default_factory=dict)
    existing_secrets: list[ObjectName] = Field(default_factory=list)
    """Each key of these Secrets becomes a variable."""
    image_pull_secrets: list[ObjectName] = Field(default_factory=list)
    user: Annotated[int, Field(ge=1, lt=2**31)] = 10001
    """The id to run as. Pods are never root, and can write only to /tmp."""
    service: bool = True
    """If there is a `port`."""
    ingress: Ingress | None = None
    autoscaling: Autoscaling | None = None
    disruption_budget: bool = False

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if not self.port and (self.probes.readiness or self.probes.liveness):
            raise ValueError("probes need a port")
        if self.ingress and not (self.port and self.service):
            raise ValueError("an ingress needs a port and a service")
        if self.autoscaling and self.autoscaling.max_replicas < self.replicas:
            raise ValueError("max_replicas is less than replicas")
        if twice := sorted(self.env.keys() & self.env_from_secret_keys.keys()):
            raise ValueError(f"{twice[0]} is in both env and env_from_secret_keys")
        return self

    def app_event(self) -> AppEvent:
        return AppEvent("scaffolded", self.name)

    def describe(self) -> str:
        return f"Create the chart {self.name}"

    def edit(self, catalog: Catalog) -> Edited:
        self._refuse_secrets()
        folder, chart = chart_folder(catalog, self.name, self.path), write_chart(self.name, self._facts())
        files: dict[str, bytes | None] = {f"{folder}/{path}": content for path, content in chart.items()}
        rendered = render_helm(catalog.tree.edited(files), HelmSource(folder, self.name), None, OFFLINE)
        if problem := render_problem(rendered):
            raise InputError(f"The chart {self.name} cannot be rendered: {problem}")
        sandbox.run(["helm", "lint", "--strict", "chart"], {f"chart/{path}": each for path, each in chart.items()})
        needed = ", ".join(self._needed_secrets())
        return Edited(
            files, [f"Wherever {self.name} is installed, these Secrets must exist: {needed}."] if needed else []
        )

    def _refuse_secrets(self) -> None:
        flags = ((flag, value) for flag, value in pairwise([*self.command, *self.args]) if flag.startswith("-"))
        pairs = [*self.env.items(), *((flag, value) for flag, value in flags if not value.startswith("-"))]
        if named := [name for name, value in pairs if secret_sign(Place((name,)), value)]:
            raise InputError(
                f"{named[0]} is a secret, and its value would be committed. "
                "Take it from an existing Secret, with `env_from_secret_keys`."
            )

    def _needed_secrets(self) -> list[str]:
        certificate = [self.ingress.tls_secret_name] if self.ingress and self.ingress.tls_secret_name else []
        keyed = (each.secret_name for each in self.env_from_secret_keys.values())
        return sorted({*keyed, *self.existing_secrets, *self.image_pull_secrets, *certificate})

    def _facts(self) -> dict[str, Any]:
        """What the files are filled in with, spelled as in `values.yaml`."""
        resources, probes, scaling = self.resources, self.probes, self.autoscaling
        open_port = {"tcpSocket": {"port": "app"}} if self.port else {}
        cpu_limit = {"cpu": resources.cpu_limit} if resources.cpu_limit else {}
        return self.model_dump(exclude={"name"}) | {
            "description": self.description or f"Runs {self.name}",
            "image": self._image(),
            "secret_keys": [
                {"name": name, "secretName": each.secret_name, "key": each.key}
                for name, each in self.env_from_secret_keys.items()
            ],
            "needed_secrets": self._needed_secrets(),
            "resources": {
                "requests": {"cpu": resources.cpu, "memory": resources.memory},
                "limits": {**cpu_limit, "memory": resources.memory},
            },
            "readiness": {"httpGet": {"path": probes.readiness, "port": "app"}} if probes.readiness else open_port,
            # A minute of failures before a restart leaves an app time to start.
            "liveness": {"httpGet": {"path": probes.liveness, "port": "app"}, "failureThreshold": 6}
            if probes.liveness
            else {},
            "service": {"enabled": bool(self.service and self.port), "port": self.port or 80},
            "ingress": self._ingress(),
            "autoscaling": {
                "enabled": bool(scaling),
                "minReplicas": self.replicas,
                "maxReplicas": scaling.max_replicas if scaling else 2 * self.replicas,
                "targetCPUUtilizationPercentage": scaling.cpu_percent if scaling else 70,
            },
            "disruption_budget": {"enabled": self.disruption_budget, "maxUnavailable": 1},
        }

    def _image(self) -> dict[str, str]:
        image = Image.parse(self.image)
        if not image.digest and image.tag in ("", "latest"):
            raise InputError(f"Which version of {image.repository!a}? Give a tag that does not move, or a digest.")
        Image.requested(self.image)  # Refuses what is no image reference.
        return {"repository": image.repository, "tag": image.tag, "digest": image.digest, "pullPolicy": "IfNotPresent"}

    def _ingress(self) -> dict[str, Any]:
        ingress = self.ingress or Ingress.model_construct(host="")
        return {
            "enabled": bool(self.ingress),
            "host": ingress.host,
            "path": ingress.path,
            "className": ingress.class_name or "",
            "tlsSecretName": ingress.tls_secret_name or "",
            "annotations": ingress.annotations,
        }


def chart_folder(catalog: Catalog, name: str, asked: str | None) -> str:
    """A folder that holds nothing yet, and lies in no other chart."""
    wanted = asked.rstrip("/") if asked else _usual_folder(catalog, name)
    folder = posixpath.dirname(real_path(catalog.tree, f"{wanted}/Chart.yaml"))
    if catalog.tree.under(folder):
        raise InputError(f"{folder or 'The root'} holds files already. Edit those, or give another `path`.")
    if (outer := next((each for each in ancestors(folder) if each in catalog.layout.charts), None)) is not None:
        raise InputError(f"{folder} would be part of the chart in {outer or 'the root'}. Give another `path`.")
    return folder


def _usual_folder(catalog: Catalog, name: str) -> str:
    """As most charts lie: beside `apps/api/chart` that is `apps/NAME/chart`."""
    layout, folders = catalog.layout, Counter[str]()
    for folder in sorted(layout.charts):
        if layout.is_not_deployed(f"{folder}/") or not layout.charts.isdisjoint(ancestors(folder)):
            continue
        parts, own = folder.split("/"), metadata(catalog.tree, posixpath.join(folder, "Chart.yaml")).get("name")
        named = [name if each == own else each for each in parts] if own in parts else [*parts[:-1], name]
        folders["/".join(named)] += 1
    return folders.most_common(1)[0][0] if folders else f"charts/{name}"


def write_chart(name: str, facts: Mapping[str, Any]) -> dict[str, bytes]:
    import jinja2

    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    environment.globals["entry"] = lambda **fields: as_yaml(fields)
    files = {}
    for file in sorted(each for each in FILES.rglob("*") if each.is_file()):
        path, content = file.relative_to(FILES).as_posix(), file.read_bytes()
        if path.endswith(".jinja"):
            text = environment.from_string(content.decode()).render(facts, name=name)
            files[path.removesuffix(".jinja")] = text.encode()
        else:
            files[path] = content.replace(NAME_MARK, name.encode())
    return files
