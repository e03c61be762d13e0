"""The check that the reader cannot write, against real RBAC."""

from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.core.settings import Settings
from mergeops.flows.doctor.clusters import check_cluster
from mergeops.flows.doctor.write_access import check_reader_cannot_write
from tests.flows.doctor.findings import assert_problems
from tests.lab.cluster_fixtures import ACCOUNTS, eventually, lab_state


def test_the_reader_passes_until_it_may_exec_and_those_who_write_fail(kubectl, lab_cluster, namespace):
    def settings(cluster):
        binding = Binding(clusters=["lab"], namespaces=[namespace])
        return Settings(clusters={"lab": cluster}, bindings={"acme/infra": binding})

    def judged(identity):
        return list(check_reader_cannot_write(settings(Cluster(reader=identity)), "lab"))

    assert_problems(check_cluster(settings(lab_cluster), "lab"))
    assert_problems(judged(lab_cluster.reader))
    assert_problems(judged(lab_cluster.applier), ("failed", "may patch applications.argoproj.io"))
    admin = Identity(kubeconfig=lab_state() / "admin.kubeconfig")
    assert_problems(judged(admin), ("failed", "In the whole cluster"), ("warning", "Secrets of kube-system, argocd"))

    kubectl("create", "role", "shell", "-n", namespace, "--verb=get", "--resource=pods/exec", "--resource-name=web")
    kubectl("create", "rolebinding", "shell", "-n", namespace, "--role=shell", f"--serviceaccount={ACCOUNTS}:reader")
    eventually(lambda: judged(lab_cluster.reader)[0].detail == f"In {namespace}, it may get pods/exec.")
