"""Runs an exporter beside an app, at the restricted level of the Pod Security Standards."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object
from mergeops.contracts.app_objects import ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus.actions.base import SelectedAction
from mergeops.integrations.prometheus.exporters import EXPORTERS
from mergeops.integrations.prometheus.objects import Object, mapping_at
from mergeops.kube.pods import CONTAINER_SECURITY, POD_SECURITY

PORT = "metrics"
KEY = r"^[\w.-]+$"


class Login(PlanData):
    """An existing Secret, and its keys."""

    name: ObjectName
    user_key: str | None = Field(None, pattern=KEY)
    key: str = Field("password", pattern=KEY)


class AddExporter(SelectedAction):
    """Adds an exporter's Deployment, Service and ServiceMonitor to the app."""

    op: Literal["prometheus.exporter"] = "prometheus.exporter"
    exporter: Literal["postgres", "mysql", "redis", "nginx", "blackbox"]
    address: str | None = Field(None, pattern=r"^[^\s@$]+$", max_length=500)
    """Of what it reads, with no credentials."""
    login: Login | None = None
    image: str | None = Field(None, pattern=r"^[\w./:@-]+$", max_length=500)
    """By default, a pinned release."""
    name: str | None = Field(None, pattern=r"^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$")

    @field_validator("image")
    @classmethod
    def _is_pinned(cls, image: str | None) -> str | None:
        if image and image.rpartition("/")[2].partition(":")[2] in ("", "latest"):
            raise ValueError("give the image a version or a digest")
        return image

    @model_validator(mode="after")
    def _fits_the_exporter(self) -> Self:
        known, called = EXPORTERS[self.exporter], f"the {self.exporter} exporter"
        if bool(self.address) != bool(known.example):
            raise ValueError(
                f"{called} " + (f"needs an address, such as {known.example}" if known.example else "takes no address")
            )
        if self.login and not known.login:
            raise ValueError(f"{called} takes no login")
        if known.needs_login and not (self.login and self.login.user_key):
            raise ValueError(f"{called} needs a login, with the keys of the user's name and of the password")
        return self

    def describe(self) -> str:
        return f"Add a {self.exporter} exporter to {self.place}"

    def written(self, draft: Draft) -> Draft:
        name = self.name or f"{draft.target.app[:44].rstrip('-')}-{self.exporter}-exporter"
        labels = {"app.kubernetes.io/component": name}
        if taken := [
            each for each in objects_of(draft, "Deployment", "Service", "ServiceMonitor") if each.name == name
        ]:
            raise InputError(f"{taken[0].label} exists. Change it with image.set or value.set, or give another `name`.")
        metadata = {"name": name, "labels": labels}
        template = {"metadata": {"labels": labels}, "spec": self._pod()}
        workload = {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}
        service = {
            "selector": labels,
            "ports": [{"name": PORT, "port": EXPORTERS[self.exporter].port, "targetPort": PORT}],
        }
        draft = with_object(
            draft, {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": workload}
        )
        draft = with_object(draft, {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service})
        _refuse_others_traffic(draft, name)
        monitor = {"selector": {"matchLabels": labels}, "endpoints": [{"port": PORT}]}
        draft = self.with_selected(draft, "ServiceMonitor", name, monitor)
        if self.login and all(each.name != self.login.name for each in objects_of(draft, "Secret")):
            return draft.warning(f"The Secret {self.login.name} is not among the app's objects. It must exist already.")
        return draft

    def _pod(self) -> Object:
        known = EXPORTERS[self.exporter]
        env: list[Object] = [
            {"name": key, "value": each.format(address=self.address)} for key, each in known.env.items()
        ]
        if self.login and known.login:
            keys = zip(known.login, (self.login.user_key, self.login.key), strict=True)
            env += [
                {"name": variable, "valueFrom": {"secretKeyRef": {"name": self.login.name, "key": key}}}
                for variable, key in keys
                if key
            ]
        container = {
            "name": "exporter",
            "image": self.image or known.image,
            "args": [each.format(address=self.address) for each in known.args],
            "env": env,
            "ports": [{"name": PORT, "containerPort": known.port}],
            "readinessProbe": {"tcpSocket": {"port": PORT}},
            "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"memory": "128Mi"}},
            "securityContext": CONTAINER_SECURITY,
        }
        return {
            "automountServiceAccountToken": False,
            "securityContext": POD_SECURITY,
            "containers": [{key: value for key, value in container.items() if value}],
        }


def _refuse_others_traffic(draft: Draft, name: str) -> None:
    """An overlay may give its pods the very labels that the app's own Service selects."""
    labels = mapping_at(one_object(draft, "Deployment", name).body, "spec", "template", "metadata", "labels")
    for service in objects_of(draft, "Service"):
        selector = mapping_at(service.body, "spec", "selector")
        if service.name != name and selector and selector.items() <= labels.items():
            raise InputError(
                f"{service.label} would send its traffic to the exporter's pods. Narrow its selector first."
            )
