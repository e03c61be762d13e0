"""What may follow an alert's issue, as jobs of their own: the model follows a playbook, or a fix is planned."""

import anyio

from mergeops.agent.prompt import Post
from mergeops.core.alert_groups import AlertGroup
from mergeops.flows.alerts.allowance import SPEND
from mergeops.flows.answer import answer_question
from mergeops.flows.propose import Proposer
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import AlertPlaybook, ObservedFix
from mergeops.plans.ops import parse_action
from mergeops.repo.config import load_config
from mergeops.report.answers import answer_comment
from mergeops.store.alerts import Response
from mergeops.store.conversations import Question

MAX_ALERTS_SHOWN = 5


def submit_follow_ups(services: Services, group: AlertGroup, response: Response) -> None:
    """Each runs once for an issue, however often it is submitted."""
    issue, briefing = response.issue, response.briefing
    if not (issue and issue.number and briefing):
        return
    thread = {"delivery": issue.key, "repo": group.repo, "installation_id": None, "number": issue.number}
    fields = thread | {"author": services.github.login, "cluster": group.cluster}
    if briefing.playbook and briefing.model_usd:
        alerts = [
            "\n".join(f"{name}: {value}" for name, value in (each.labels | each.annotations).items())
            for each in group.current[:MAX_ALERTS_SHOWN]
        ]
        wanted = {"playbook": briefing.playbook, "alerts": alerts, "usd": briefing.model_usd}
        services.submit(AlertPlaybook.model_validate(fields | wanted))
    if group.may_plan and group.is_firing and briefing.actions:
        fix = {"namespace": group.labels["namespace"], "rule": briefing.rule, "actions": briefing.actions}
        services.submit(ObservedFix.model_validate(fields | fix))


def follow_playbook(services: Services, job: AlertPlaybook) -> None:
    """The request is ours, and the alerts are data beside it. With no `planning`, the model can propose nothing."""
    thread = Thread(services, job)
    if not services.settings.shows_live_data(job.repo, is_private=thread.repo.details.private):
        return
    main = thread.sources.default_branch()
    config = load_config(main).spending_at_most(job.usd)
    text = f"Follow the playbook {job.playbook} for the alerts in this thread, and brief whoever is on call."
    question = Question(key=job.key, thread=job.thread, asker=job.author, text=text)
    posts = [Post("an alert's labels and annotations", each) for each in job.alerts]
    answer = anyio.run(
        answer_question, services, question, thread.sources.alone(main, config, job.cluster), config, posts
    )
    services.usage.correct(SPEND, job.delivery, answer.cost_usd)
    thread.reply(answer_comment(answer, thread.sources.urls))


def plan_fix(services: Services, job: ObservedFix) -> None:
    thread = Thread(services, job)
    main = thread.sources.default_branch()
    Proposer(services, thread, main, load_config(main), job.cluster).on_actions(
        f"Fix {job.rule} in {job.namespace}, found by continuous observation",
        lambda: list(map(parse_action, job.actions)),
    )
