"""Keeps the cluster that a thread has switched to."""

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.flows.bindings import bound_clusters
from mergeops.flows.commands import SwitchCluster
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Message
from mergeops.kube.live import Live
from mergeops.report.comments import render
from mergeops.store.conversations import Question


def switch_cluster(services: Services, thread: Thread, message: Message, command: SwitchCluster) -> bool:
    """Whether the comment has more to be done. If not, it has had its reply."""
    try:
        name = Live(bound_clusters(services.settings, thread.repo.name)).name(command.name)
    except ChoiceNeededError as error:
        thread.reply(render("choices", question=services.redactor.text(error.question), choices=error.choices))
        return False
    except InputError as error:
        thread.reply(render("notice", text=str(error)))
        return False
    key = f"{message.key}/cluster"
    if all(each.key != key for each in services.conversations.questions(message.thread)):
        switch = Question(key=key, thread=message.thread, asker=message.author, text=name, kind="cluster")
        services.conversations.add_question(switch)
    if not command.then:
        thread.reply(render("notice", text=f"This thread now uses the cluster {name}, unless a request names another."))
    return bool(command.then)


def chosen_cluster(services: Services, message: Message) -> str | None:
    if not (bound := bound_clusters(services.settings, message.repo)):
        return None
    questions = reversed(services.conversations.questions(message.thread))
    name = next((each.text for each in questions if each.kind == "cluster"), None)
    return name if name in bound else None
