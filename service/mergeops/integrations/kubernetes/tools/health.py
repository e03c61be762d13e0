"""The clusters that a repository may read, and the health of one."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from mergeops.contracts.output import Output, table, whole_words
from mergeops.contracts.survey import Surveyor
from mergeops.contracts.tool import ClusterTool, Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.clusters import Binding
from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.integrations.kubernetes.tools.events import WARNINGS, event_digest, is_within
from mergeops.integrations.kubernetes.tools.listing import ObjectSurvey, judge_of, rows_of
from mergeops.integrations.kubernetes.tools.objects import RECENT, noting_refusal, place
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.registry import integrations

KINDS = "Node Deployment StatefulSet DaemonSet Pod Job Service PersistentVolumeClaim HorizontalPodAutoscaler".split()  # noqa: SIM905
MAX_PER_KIND = 10
MAX_WARNINGS = 10
MAX_FAILURE_CHARS = 400


class ClusterHealth(ClusterTool):
    """What is wrong in a cluster, in one call: nodes, workloads, pods, jobs, services, volumes, autoscalers,
    syncs, releases and the last hour's warnings. Start here when the request names no object."""

    name = "cluster_health"
    narrow_hint = "Give a `namespace`."
    namespace: str | None = None
    """By default, all that are in scope."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, redactor = workspace.live.reader(self.cluster), workspace.main.redactor
        if self.namespace:
            reader.require(self.namespace)
        counts, details, unread = [f"Kubernetes {reader.version()}"], [], list[str]()
        for kind in map(reader.kind, KINDS):
            with noting_refusal(unread, kind.plural):
                judge = judge_of(kind, reader, self.namespace, unread)
                survey = ObjectSurvey(reader.list(kind, self.namespace), MAX_PER_KIND, only_problems=True, judge=judge)
                counts.append(f"{kind.plural}: {survey.summary if survey.total else 'none'}")
                if survey.kept:
                    rows = rows_of(survey.kept, redactor, placed=not self.namespace, judge=judge)
                    details.append(f"\n{kind.plural} with a problem:\n{rows}")
        for plural, surveyor in _surveyors():
            # A system that is not installed has nothing to report.
            with noting_refusal(unread, plural), suppress(UnknownKindError):
                total, problems, caveat = surveyor(workspace.live, reader, self.namespace, redactor)
                counts += [f"{plural}: {total:,} in all, {len(problems):,} with a problem."] if total else []
                unread += [f"Not read: {plural}. {caveat}"] if caveat else []
                lines = [whole_words(each, MAX_FAILURE_CHARS) for each in problems[:MAX_PER_KIND]]
                details += [f"\n{plural} with a problem:", *lines] if lines else []
        with noting_refusal(unread, "events"):
            recent = (each for each in reader.list("Event", self.namespace, fields=WARNINGS) if is_within(each, RECENT))
            rows = event_digest(recent, reader, redactor, MAX_WARNINGS, placed=not self.namespace)
            details.append(f"\nWarnings of the last hour:\n{rows}")
        source = f"{reader.name}: health of {place(reader, self.namespace)}"
        output.evidence("object", source, "\n".join([*counts, *unread, *details]))


def _surveyors() -> list[tuple[str, Surveyor]]:
    return [(plural, each.load(name)) for each in integrations() for plural, name in each.surveys.items()]


class ListClusters(Tool):
    """The clusters that this repository may read, whether each answers, and what is in scope in them."""

    name = "list_clusters"

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return bool(workspace.live.clusters)

    def run(self, workspace: Workspace, output: Output) -> None:
        live, rows = workspace.live, []
        with ThreadPoolExecutor(len(live.clusters)) as pool:
            answers = list(pool.map(_version, map(live.reader, live.clusters)))
        for name, answer in zip(live.clusters, answers, strict=True):
            if isinstance(answer, MergeopsError):
                is_down = isinstance(answer, UnreachableError)
                output.unreachable(str(answer) if is_down else f"The cluster {name} refuses: {answer}")
            environments = ",".join(key for key, each in workspace.config.environments.items() if each.cluster == name)
            state = answer if isinstance(answer, str) else "out of reach"
            rows.append((name, state, environments, "yes" if name == live.default else ""))
        listed = table(("CLUSTER", "VERSION", "ENVIRONMENTS", "USED BY DEFAULT"), rows)
        output.evidence("object", "this repository's clusters", f"{listed}\n{_scope(live.binding)}")


def _version(reader: Reader) -> str | MergeopsError:
    try:
        return reader.version()
    except MergeopsError as error:
        return error


def _scope(binding: Binding | None) -> str:
    if not binding:
        return "In scope: whatever the caller's own credentials may read."
    lists = {
        "Namespaces in scope": binding.namespaces,
        "Namespaces that may only be read": binding.read_only_namespaces,
        "Cluster-wide kinds in scope": binding.cluster_kinds,
        "Cluster-wide kinds that may only be read": binding.read_only_cluster_kinds,
    }
    return "\n".join(f"{title}: {', '.join(names) or 'none'}" for title, names in lists.items())
