"""What `kubectl` may read. A kind that is not listed is refused, since a custom resource can hold secrets too."""

import re
from collections.abc import Sequence

from mergeops.tools.guard.arguments import Flags, Subcommands
from mergeops.tools.guard.refusal import RefusedError, Why

READS = {
    "": "api-resources api-versions cluster-info describe events explain get logs version",
    "auth": "can-i whoami",
    "rollout": "history",
    "top": "node nodes no pod pods po",
}
REFUSED = {
    Why.SECRET: "config view, create token",
    Why.IDENTITY: "config use-context, config set-context, config set-credentials",
    Why.LOCAL_FILE: "cp, diff, kustomize",
    Why.ENDLESS: "attach, port-forward, proxy, rollout status, wait",
    Why.RUNS: "debug, exec, plugin",
    Why.DOWNLOADS: "krew",
    Why.WRITES: "auth reconcile, certificate",
}
# Each must take a value, or not, under every verb above: a word mistaken for a value would escape the check of kinds.
FLAGS = Flags(
    switches="""--all-namespaces -A --all-containers --client --containers --ignore-not-found --list --namespaced
        --no-headers --prefix --previous -p --recursive --show-events --show-kind --show-labels --sum --timestamps""",
    valued="""--namespace -n --output -o --selector -l --field-selector --label-columns -L --sort-by --api-group
        --container -c --for --limit-bytes --request-timeout --revision --since --since-time --tail --types""",
    refused={
        Why.IDENTITY: """--as --as-group --as-uid --client-certificate --client-key --context --kubeconfig --password
            --token --user --username""",
        Why.ENDPOINT: "--server -s --cluster --certificate-authority --insecure-skip-tls-verify --tls-server-name",
        Why.LOCAL_FILE: "--filename -f --kustomize -k --cache-dir --kuberc --profile --profile-output --template",
        Why.DEBUG: "-v --v --vmodule",
        Why.SECRET: "--raw",
        Why.ENDLESS: "--watch -w --watch-only --follow",
    },
)
KUBECTL = Subcommands("kubectl", reads=READS, refused=REFUSED, flags=FLAGS, global_flags="--namespace -n")
OUTPUT = re.compile(r"json|yaml|wide|name|(jsonpath|jsonpath-as-json|custom-columns)=.*", re.DOTALL)
# No comma: kubectl reads `pods ,secrets` as one list of kinds.
NAME = re.compile(r"\w[\w.:@-]*")
# By API group: each kind's plural, then its other names.
KINDS = {
    "": """configmaps configmap cm, endpoints ep, events event ev, limitranges limitrange limits,
        namespaces namespace ns, nodes node no, persistentvolumeclaims persistentvolumeclaim pvc,
        persistentvolumes persistentvolume pv, pods pod po, replicationcontrollers replicationcontroller rc,
        resourcequotas resourcequota quota, serviceaccounts serviceaccount sa, services service svc""",
    "apiextensions.k8s.io": "customresourcedefinitions customresourcedefinition crd crds",
    "apps": """daemonsets daemonset ds, deployments deployment deploy, replicasets replicaset rs,
        statefulsets statefulset sts""",
    "argoproj.io": "applications application app apps, appprojects appproject, rollouts rollout",
    "autoscaling": "horizontalpodautoscalers horizontalpodautoscaler hpa",
    "batch": "cronjobs cronjob cj, jobs job",
    "cert-manager.io": "certificates certificate cert",
    "discovery.k8s.io": "endpointslices endpointslice",
    "gateway.networking.k8s.io": "gateways gateway, httproutes httproute",
    "networking.k8s.io": "ingressclasses ingressclass, ingresses ingress ing, networkpolicies networkpolicy netpol",
    "policy": "poddisruptionbudgets poddisruptionbudget pdb",
    "rbac.authorization.k8s.io": """clusterrolebindings clusterrolebinding, clusterroles clusterrole,
        rolebindings rolebinding, roles role""",
    "scheduling.k8s.io": "priorityclasses priorityclass pc",
    "storage.k8s.io": "storageclasses storageclass sc",
}
GROUP_OF = {"all": ""} | {name: group for group, kinds in KINDS.items() for name in kinds.replace(",", " ").split()}
VERSION = re.compile(r"^v\d+((alpha|beta)\d+)?\.")


def check(words: Sequence[str]) -> None:
    if "logs" in words and "-f" in words:  # Under every other verb, -f names a file.
        raise RefusedError("logs -f", Why.ENDLESS)
    subcommand, arguments = KUBECTL.parse(words)
    for output in arguments.values_of("--output", "-o"):
        if not OUTPUT.fullmatch(output):
            raise RefusedError(output, Why.LOCAL_FILE if "file" in output.partition("=")[0] else Why.UNLISTED)
    if subcommand in ("get", "describe", "rollout history"):
        _check_objects(arguments.operands)
    elif subcommand == "logs":
        _check_objects([operand for operand in arguments.operands if "/" in operand])
    elif subcommand == "cluster-info" and arguments.operands:  # `cluster-info dump`
        raise RefusedError(arguments.operands[0], Why.OPERAND)


def _check_objects(operands: Sequence[str]) -> None:
    """Objects are given as `KIND[,KIND…] [NAME…]` or as `KIND/NAME…`."""
    for position, operand in enumerate(operands):
        kinds, slash, name = operand.partition("/")
        if slash or position == 0:
            for kind in kinds.split(","):
                check_kind(kind)
        if (slash or position > 0) and not NAME.fullmatch(name if slash else operand):
            raise RefusedError(operand, Why.OPERAND)


def check_kind(spelling: str) -> None:
    """A kind is written `name`, `name.group` or `name.version.group`, in any case."""
    name, _, qualifier = spelling.lower().partition(".")
    if name not in GROUP_OF or VERSION.sub("", qualifier) not in ("", GROUP_OF[name]):
        raise RefusedError(spelling, Why.SECRET if "secret" in name else Why.UNLISTED)
