"""Has the clusters try a pull request's objects, so that their admission policies speak before the merge.

It takes three jobs, since no process may hold both the model's key and the applier's identity. The review asks for
this one, which the applier runs. Its result goes back to the review's lane, where the review is made again with it.
"""

import json
from collections import Counter

from mergeops.apply.admission import try_changes
from mergeops.apply.clusters import Clusters
from mergeops.flows.pull_trust import PullTrust
from mergeops.flows.review import compare
from mergeops.flows.review_pull import is_superseded, usable_config
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import DryRunResult, PullDryRun
from mergeops.github.repository import GitHubPull
from mergeops.github.webhooks import Pull
from mergeops.review.contexts import Contexts


def try_pull(services: Services, job: PullDryRun) -> None:
    thread = Thread(services, job)
    pull = GitHubPull(thread.repo, job.number).read()
    if is_superseded(job, pull):
        return
    verdicts = services.effects.remember(job.key, job.key, lambda: _ask_clusters(services, thread, pull))
    about = job.model_dump(include={"number", "author", "head", "base_branch"})
    services.submit(DryRunResult(**job.repo_fields(), **about, dry_run=job.key, verdicts=json.loads(verdicts)))


def _ask_clusters(services: Services, thread: Thread, pull: Pull) -> str:
    """The verdicts, as JSON. The applier takes nobody's word that the PR may have them, and there are none if not."""
    settings, main = services.settings, thread.sources.default_branch()
    config = usable_config(main, thread.sources)
    trust = PullTrust(services, thread.repo, pull, config)
    if config is None or not trust.gets_dry_run:
        return "[]"
    comparison = compare(settings, config, *thread.sources.pull_sides(main, pull), trust.fetcher(main), trust.scope)
    binding = settings.bindings[thread.repo.name]
    clusters = Clusters(settings.bound_clusters(thread.repo.name), binding)
    verdicts = try_changes(Contexts(comparison, trust.scope), clusters, binding)
    thread.audit("dry_run", commit=pull.head.sha, outcomes=Counter(each.verdict.outcome for each in verdicts))
    return json.dumps([each.model_dump(mode="json") for each in verdicts])
