"""Lists objects of any kind. However many there are, only a screenful is kept."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from pydantic import Field

from mergeops.apps.display import guarding, shown_object
from mergeops.contracts.output import MAX_ROWS, Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.kubernetes.tools.columns import ANY_KIND, COLUMNS, cell
from mergeops.integrations.kubernetes.tools.dead_services import ServiceJudge
from mergeops.integrations.kubernetes.tools.objects import age, built_in_name, noting_refusal, parse_path, pick, place
from mergeops.integrations.kubernetes.tools.problems import pod_status, problem_of
from mergeops.kube.cluster import Reader
from mergeops.kube.kinds import Kind
from mergeops.kube.objects import Object, name_of, namespace_of
from mergeops.secrets.redactor import Redactor

MAX_COLUMNS = 6

Judge = Callable[[Object], str | None]


def judge_of(kind: Kind, reader: Reader, namespace: str | None, unread: list[str]) -> Judge:
    if (kind.api_version, kind.name) == ("v1", "Service"):
        with noting_refusal(unread, "the endpoints of services"):
            return ServiceJudge(reader, namespace)
    return problem_of


class ObjectSurvey:
    """Counts all the objects, and keeps the first few: those with a problem before the rest."""

    def __init__(
        self,
        objects: Iterable[Object],
        limit: int = MAX_ROWS,
        *,
        only_problems: bool = False,
        judge: Judge = problem_of,
    ) -> None:
        self.total = self.troubled = 0
        self._statuses = Counter[str]()
        troubled: list[Object] = []
        well: list[Object] = []
        for each in objects:
            has_problem = bool(judge(each))
            self.total += 1
            self.troubled += has_problem
            if built_in_name(each) == "Pod":
                self._statuses[pod_status(each)] += 1
            if len(kept := troubled if has_problem else well) < limit:
                kept.append(each)
        self.kept = troubled if only_problems else [*troubled, *well][:limit]
        self._wanted = self.troubled if only_problems else self.total

    @property
    def summary(self) -> str:
        statuses = ", ".join(f"{count:,} {status}" for status, count in self._statuses.most_common())
        cut = f" Only {len(self.kept)} are shown, problems first." if len(self.kept) < self._wanted else ""
        return f"{self.total:,} in all{f' ({statuses})' if statuses else ''}, {self.troubled:,} with a problem.{cut}"


def rows_of(
    objects: Sequence[Object],
    redactor: Redactor,
    paths: Sequence[str] = (),
    *,
    placed: bool = True,
    judge: Judge = problem_of,
) -> str:
    """With `paths`, those fields stand in for the kind's own columns."""
    wanted, rows = {path: parse_path(path) for path in paths}, []
    for each in objects:
        if wanted:
            safe = shown_object(each, guarding(redactor, each))
            own = {path: cell(pick(safe, steps)) or "-" for path, steps in wanted.items()}
        else:
            own = {title: cell(column(each)) for title, column in COLUMNS.get(built_in_name(each), ANY_KIND).items()}
            own["AGE"] = age(each["metadata"].get("creationTimestamp"))
        where = namespace_of(each) if placed else None
        problem = (said := judge(each)) and guarding(redactor, each).text(said)
        rows.append({"NAMESPACE": where, "NAME": name_of(each), **own, "PROBLEM": problem})
    titles = [title for title in next(iter(rows), {}) if any(row[title] for row in rows)]
    return table(titles, ([row[title] for title in titles] for row in rows))


class ListResources(ClusterTool):
    """Lists live objects of any kind, custom ones included, like `kubectl get`. It counts them all and shows up to
    100, those with a problem first. A pod's row names its node."""

    name = "list_resources"
    narrow_hint = "Give a `namespace`, `labels` or `name_contains`."
    kind: str
    """As kubectl takes it: `pods`, `deploy`, `certificates.cert-manager.io`."""
    namespace: str | None = None
    """By default, all that are in scope."""
    labels: str = ""
    """A label selector, such as `app=api,tier!=cache`."""
    fields: str = ""
    """A field selector, such as `spec.nodeName=node-1`."""
    name_contains: str = ""
    only_problems: bool = False
    columns: list[str] = Field([], max_length=MAX_COLUMNS)
    """Fields to show instead of the usual columns, such as `spec.containers.image` or `metadata.labels`."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        kind = reader.kind(self.kind)
        listed = reader.list(kind, self.namespace, labels=self.labels, fields=self.fields)
        named = (each for each in listed if self.name_contains.lower() in name_of(each).lower())
        unread: list[str] = []
        judge = judge_of(kind, reader, self.namespace, unread)
        survey = ObjectSurvey(named, only_problems=self.only_problems, judge=judge)
        rows = rows_of(survey.kept, workspace.main.redactor, self.columns, placed=not self.namespace, judge=judge)
        where = f" in {place(reader, self.namespace)}" if kind.namespaced else ""
        filters = ", ".join(filter(None, (self.labels, self.fields, self.name_contains and f"*{self.name_contains}*")))
        source = f"{reader.name}: {kind.plural}{where}" + (f" ({filters})" if filters else "")
        output.evidence("object", source, "\n".join([survey.summary, *unread, rows if survey.kept else ""]))
