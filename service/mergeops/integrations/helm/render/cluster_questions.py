"""What a chart's templates ask about the cluster, and the answers with which it is rendered.

Git does not say which APIs, which version of Kubernetes, or which objects a cluster has. One set of answers is taken
to be the likeliest. Each other set that could take a template down another branch is an alternative.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mergeops.apps.chart_archives import Files
from mergeops.apps.targets import HelmSource
from mergeops.apps.template_actions import ACTION

KINDS_BY_VERSION = {
    "admissionregistration.k8s.io/v1": """
        MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
        ValidatingWebhookConfiguration
    """,
    "apiextensions.k8s.io/v1": "CustomResourceDefinition",
    "apiregistration.k8s.io/v1": "APIService",
    "apps/v1": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
    "authentication.k8s.io/v1": "SelfSubjectReview TokenReview",
    "authorization.k8s.io/v1": """
        LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview
    """,
    "autoscaling/v1": "HorizontalPodAutoscaler",
    "autoscaling/v2": "HorizontalPodAutoscaler",
    "batch/v1": "CronJob Job",
    "certificates.k8s.io/v1": "CertificateSigningRequest",
    "coordination.k8s.io/v1": "Lease",
    "discovery.k8s.io/v1": "EndpointSlice",
    "events.k8s.io/v1": "Event",
    "flowcontrol.apiserver.k8s.io/v1": "FlowSchema PriorityLevelConfiguration",
    "networking.k8s.io/v1": "IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR",
    "node.k8s.io/v1": "RuntimeClass",
    "policy/v1": "PodDisruptionBudget",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "resource.k8s.io/v1": "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice",
    "scheduling.k8s.io/v1": "PriorityClass",
    "storage.k8s.io/v1": "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass",
    "v1": """
        Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume
        PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount
    """,
}
BUILT_IN_KINDS = frozenset(
    name
    for version, kinds in KINDS_BY_VERSION.items()
    for name in (version, *(f"{version}/{kind}" for kind in kinds.split()))
)
BUILT_IN_GROUPS = frozenset(version.partition("/")[0] for version in KINDS_BY_VERSION)

OLDEST_MINOR = 28
"""A template's branch for an older Kubernetes than this is taken to be dead."""
NEWEST_MINOR = 60
MAX_SINGLE_APIS = 6
API_NAME = re.compile(rb'\\?["`]((?:[a-z0-9-]+\.)+[a-z0-9]+/v\d\w*(?:/\w+)?)\\?["`]')
COMPUTED_QUESTION = re.compile(rb"[$\w.]*\.Capabilities\.APIVersions\.Has(?!\s*\\?[\"`])")
# These mark a distribution of Kubernetes, which most clusters are not.
PLATFORM = re.compile(r"openshift\.io|gke\.io|google\.com")
VERSION_BOUND = re.compile(rb"[<>=~^]\s*v?1\.(\d\d)\b|\.Minor\b.*?\b(\d\d)\b|\b(\d\d)\b.*\.Minor\b")
STRING_OR_LOOKUP = re.compile(rb'"(?:[^"\\]|\\.)*"|`[^`]*`|/\*.*?\*/|(?<![\w.$])lookup\b', re.DOTALL)
DEFINITION = re.compile(rb"^(?=\{\{-?\s*define\b)", re.MULTILINE)
# Each of these takes the place of `lookup`, whose four arguments become two more keys with their values.
FAILING_LOOKUP = b'dict "reached" (fail "lookup")'
FOUND_OBJECT = b'dict "data" (dict) "metadata" (dict "annotations" (dict) "labels" (dict)) "items" (list (dict))'


@dataclass(frozen=True)
class Answers:
    apis: frozenset[str] = frozenset()
    has_computed_apis: bool = False
    """The answer for an API whose name a template works out."""
    kube_version: str = ""
    lookup: bytes = b""
    """What `lookup` is replaced with. Without that it finds nothing."""
    is_upgrade: bool = False

    @property
    def options(self) -> list[str]:
        options = [f"--api-versions={','.join(sorted(self.apis))}"] if self.apis else []
        options += [f"--kube-version={self.kube_version}"] if self.kube_version else []
        return options + (["--is-upgrade"] if self.is_upgrade else [])

    def written_into(self, files: Files) -> Files:
        """Helm has no option for two of the answers, so the questions are replaced in the templates."""
        if not self.has_computed_apis and not self.lookup:
            return files
        return {path: ACTION.sub(self._answered, text) if _is_code(path) else text for path, text in files.items()}

    def _answered(self, action: re.Match[bytes]) -> bytes:
        text = COMPUTED_QUESTION.sub(b'ne ""', action[0]) if self.has_computed_apis else action[0]
        if self.lookup:
            text = STRING_OR_LOOKUP.sub(lambda word: self.lookup if word[0] == b"lookup" else word[0], text)
        return text


@dataclass(frozen=True)
class Alternative:
    answers: Answers
    question: str
    """What the objects depend on, and how to settle it."""
    code: bytes = b""
    """The templates that ask, if what they would be told cannot be imitated in full."""


class ClusterQuestions:
    def __init__(self, source: HelmSource, files: Files) -> None:
        self._source, self._files = source, files
        self._asking_for_apis = [] if source.api_versions else self._actions_with(b"APIVersions")
        self._apis_by_file = [
            {name for each in API_NAME.findall(actions) if not is_built_in(name := each.decode())}
            for actions in self._asking_for_apis
        ]
        self._asked = frozenset[str]().union(*self._apis_by_file)
        self._computes = any(map(COMPUTED_QUESTION.search, self._asking_for_apis))
        add_ons = {each for each in self._asked if not PLATFORM.search(each)}
        self.likeliest = Answers(BUILT_IN_KINDS | add_ons if self._asking_for_apis else frozenset(), self._computes)

    def alternatives(self) -> Iterator[Alternative]:
        yield from self._other_apis()
        yield from self._other_versions()
        if not self._source.sees_cluster:
            return
        yield from self._other_lookups()
        if self._actions_with(b".IsUpgrade") or self._actions_with(b".IsInstall"):
            question = "whether the release exists, and were rendered as if it were new. Check an upgrade yourself."
            yield Alternative(replace(self.likeliest, is_upgrade=True), question)

    def _other_apis(self) -> Iterator[Alternative]:
        def opposite(apis: frozenset[str], *, of_computed: bool) -> Alternative:
            answers = Answers(self.likeliest.apis ^ apis, self._computes and not of_computed)
            names = ", ".join(sorted(apis)) or "the APIs that the templates ask about"
            return Alternative(answers, f"whether the cluster has {names}. {self._advice('apiVersions')}")

        if self._asked or self._computes:
            yield opposite(self._asked, of_computed=True)
        # A template that asks about several may have a branch for having only some of them.
        together = sorted({name for names in self._apis_by_file if len(names) > 1 for name in names})
        for name in together[:MAX_SINGLE_APIS]:
            yield opposite(frozenset({name}), of_computed=False)
        if len(together) > MAX_SINGLE_APIS:
            yield replace(opposite(self._asked, of_computed=True), code=b"\n".join(self._asking_for_apis))

    def _other_versions(self) -> Iterator[Alternative]:
        if self._source.kube_version:
            return
        lines = re.findall(rb"kubeVersion.*", self._files.get("chart/Chart.yaml", b""))
        lines = [line for line in lines if b"<" in line or b">" not in line]
        if self._actions_with(b"KubeVersion"):
            comparing = (*self._actions_with(b"semverCompare"), *self._actions_with(b".Minor"))
            lines += [line for actions in comparing for line in actions.splitlines()]
        bounds = {int(b"".join(each)) for line in lines for each in VERSION_BOUND.findall(line)}
        if live := {each for each in bounds if OLDEST_MINOR < each < NEWEST_MINOR}:
            question = f"the cluster's version of Kubernetes. {self._advice('kubeVersion')}"
            for minor in sorted({OLDEST_MINOR, *live}):
                yield Alternative(replace(self.likeliest, kube_version=f"1.{minor}.0"), question)

    def _other_lookups(self) -> Iterator[Alternative]:
        """The first shows whether any `lookup` is reached. The second shows what else changes if it finds something."""
        blocks = (block for actions in self._actions_with(b"lookup") for block in DEFINITION.split(actions))
        if looking := [each for each in blocks if b"lookup" in STRING_OR_LOOKUP.findall(each)]:
            question = (
                "what `lookup` finds in the cluster, and were rendered as if it found nothing. Check that yourself."
            )
            yield Alternative(replace(self.likeliest, lookup=FAILING_LOOKUP), question, b"\n".join(looking))
            yield Alternative(replace(self.likeliest, lookup=FOUND_OBJECT), question)

    def _advice(self, field: str) -> str:
        return "Check that yourself." if self._source.sees_cluster else f"To settle it, set `{field}` for the chart."

    def _actions_with(self, word: bytes) -> list[bytes]:
        """For each file that has the word in an action, all of its actions."""
        suspects = (text for path, text in sorted(self._files.items()) if word in text and _is_code(path))
        return [actions for text in suspects if word in (actions := b"\n".join(ACTION.findall(text)))]


def _is_code(path: str) -> bool:
    """Besides templates, `tpl` may run values and data files. Notes are never deployed."""
    return not path.endswith(("NOTES.txt", ".md", ".gotmpl"))


def is_built_in(api: str) -> bool:
    """Whether its group is Kubernetes' own. The versions of such a group that are not listed here are gone or off."""
    return api.partition("/")[0] in BUILT_IN_GROUPS
