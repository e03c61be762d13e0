"""A namespace of many workloads, diagnosed with the reader's identity."""

import secrets

import anyio

from mergeops.investigate.diagnose import diagnose
from mergeops.investigate.result import Subject
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor
from tests.lab.cluster_fixtures import create
from tests.lab.workload_cases import thing


class Zoo:
    def __init__(self, kubectl, cluster):
        self.namespace, self.reader = f"t{secrets.token_hex(4)}", Live({"lab": cluster}).reader("lab")
        self.kubectl = kubectl

    def create(self, objects):
        objects = [thing("v1", "ServiceAccount", "default"), *sorted(objects, key=lambda each: "spec" in each)]
        placed = (each | {"metadata": each["metadata"] | {"namespace": self.namespace}} for each in objects)
        create(self.kubectl, thing("v1", "Namespace", self.namespace), *placed)

    def diagnose(self, *names, **options):
        subject = Subject(cluster="lab", namespace=self.namespace, workloads=names)
        return anyio.run(lambda: diagnose(self.reader, subject, Redactor(), **options))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kubectl("delete", "namespace", self.namespace, "--wait=false")
