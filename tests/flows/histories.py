"""Plays the history of a plan's pull request on the GitHub fake, and says from that history alone what is valid.

`is_valid` reads nothing that mergeops stored or posted, and shares no code with it.
"""

import re
from dataclasses import dataclass, field
from random import Random

from tests.samples import ONE_APP

CONFIG = ".github/mergeops.yaml"
WRITERS = ("ann", "bob", "cat")
PERMITTED = {"ann", "bob"}  # `cat` is on the deny-list, and `dan` may only read.
MERGE_BOT, QUEUE = "mergify[bot]", "github-merge-queue[bot]"
REVIEWS = {"approve": 6, "object": 1, "comment": 1, "dismiss": 1}
PUSHES = {"touch": 1, "unseen touch": 0.5, "edit": 0.5, "swap": 1.5, "replan": 1}
"""Each with its weight. A touch is a commit that changes nothing, and an unseen one is never reported to mergeops."""


@dataclass
class History:
    events: list[tuple[str, str]]
    """Each is what happens and who does it. `ann` has asked for the plan, and one event is a `merge` or a `queue`."""
    needs_second_person: bool = False


def generated(seed):
    random = Random(seed)

    def events(count, **weights):
        kinds = random.choices(list(weights), weights.values(), k=count)
        reviewers = ["ann", "bob", "bob", "bob", "cat", "dan", MERGE_BOT]
        return [(each, random.choice(reviewers if each in REVIEWS else sorted(PERMITTED))) for each in kinds]

    before = events(random.randint(0, 3), **PUSHES, **REVIEWS) + events(random.randint(0, 2), **REVIEWS)
    merge = random.choice(["merge", "merge", "queue"]), random.choice([*WRITERS, MERGE_BOT, MERGE_BOT, MERGE_BOT])
    return History([*before, merge, *events(random.randint(0, 1), approve=1)], random.random() < 0.6)


@dataclass
class Facts:
    askers: set[str] = field(default_factory=lambda: {"ann"})
    """Of the content that the pull request holds now."""
    approvers: set[str] = field(default_factory=set)
    is_checked: bool = True
    is_edited: bool = False
    is_swapped: bool = False


def is_valid(history):
    """A permitted person stood behind the very commit that was checked and merged, and, if needed, had not asked."""
    facts = Facts()
    for what, who in history.events:
        if what in ("merge", "queue"):
            is_bot = who.endswith("[bot]")
            behind = (facts.approvers | {who}) & PERMITTED
            may_merge = not facts.is_swapped if is_bot else who in PERMITTED
            enough = behind - facts.askers if history.needs_second_person else behind
            return facts.is_checked and not facts.is_edited and may_merge and bool(enough)
        if what == "approve":
            facts.approvers.add(who)
        elif what in ("object", "dismiss"):
            facts.approvers.discard(who)
        elif what != "comment":
            _pushed(facts, what, who)
    raise AssertionError("it is never merged")


def _pushed(facts, what, who):
    if what == "replan" and facts.is_swapped:
        return  # Its own plan file is gone, so nothing is pushed.
    facts.approvers, facts.is_checked = set(), what != "unseen touch"
    if what == "swap":
        facts.askers, facts.is_swapped, facts.is_edited = {who}, True, False
    elif what == "replan":
        facts.askers, facts.is_edited = facts.askers | {who}, False
    elif what == "edit":
        facts.is_edited = True


class Player:
    def __init__(self, bot, github, history):
        config = ONE_APP[CONFIG] + "access: {deny: [cat]}\n"
        config += "approval: {second_person: low}\n" * history.needs_second_person
        self._bot, self._history = bot, history
        self._repo = github.add_repo("acme/infra", ONE_APP | {CONFIG: config})
        self._repo.roles = dict.fromkeys(WRITERS, "write") | {"dan": "read"}
        self._pull = self._planned("ann", 5)

    def is_applied(self):
        """The merge is heard of last, so that a late approval is there to be misread."""
        merged = [delivery for what, who in self._history.events if (delivery := self._play(what, who))]
        self._bot.deliver(*merged)
        (receipt,) = self._bot.audited("apply")
        assert (receipt["status"] == "refused") == (not receipt["approved_by"]), receipt
        return receipt["status"] != "refused"

    def _play(self, what, who):
        pull = self._pull
        match what:
            case "merge":
                return pull.merge(who)
            case "queue":
                pull.enqueue(who)
                return pull.merge(QUEUE)
            case "approve":
                pull.approve(who)
            case "object":
                pull.request_changes(who)
            case "comment":
                pull.add_review(body="A thought.", event="COMMENT", login=who)
            case "dismiss":
                for review in pull.reviews:
                    if (review["user"]["login"], review["state"]) == (who, "APPROVED"):
                        pull.dismiss(review)
            case _:
                self._push(what, who)
        return None

    def _push(self, what, who):
        pull, repo = self._pull, self._repo
        match what:
            case "unseen touch":
                pull.push({}, user=who)
            case "touch":
                self._bot.deliver(pull.push({}, user=who))
            case "edit":
                text = re.sub(r"replicas: \d+", "replicas: 50", self._files(pull)["api/api.yaml"])
                self._bot.deliver(pull.push({"api/api.yaml": text}, user=who))
            case "swap":
                # A plan that mergeops made for them elsewhere is copied over this one.
                theirs = self._files(self._planned(who, 10 + len(repo.pulls)))
                self._bot.deliver(pull.push(dict.fromkeys(self._files(pull)) | theirs, user=who))
            case "replan":
                repo.push({"NOTES": repo.git.head})
                self._bot.ask(pull, "replan", who)

    def _planned(self, who, replicas):
        self._bot.ask(self._repo.open_issue(who, "More pods"), f"scale api to {replicas}", who)
        return self._repo.pulls[-1]

    def _files(self, pull):
        paths = (each["filename"] for each in pull.files())
        return {path: self._repo.git.git("show", f"{pull.head}:{path}") + "\n" for path in paths}


def assert_holds(bot, github, history):
    """After a swap, mergeops cannot tell who pushed, so there it may refuse more than it must."""
    is_applied, is_swapped = Player(bot, github, history).is_applied(), "swap" in dict(history.events)
    assert is_applied <= is_valid(history) if is_swapped else is_applied == is_valid(history), history
    return is_applied
