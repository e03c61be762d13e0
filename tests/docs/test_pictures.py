"""The README's pictures show what mergeops really posts about the example repository. `make pictures` redraws them."""

import json
import re
from hashlib import sha256

from tests.docs.comment_picture import draw
from tests.docs.syncing_cluster import SyncingCluster
from tests.harness import PROJECT, assert_matches_file
from tests.samples import example

VALUES = "charts/checkout/values-production.yaml"
HASH = re.compile(r"\b[0-9a-f]{7,64}\b")


def assert_pictured(name, comment, caption):
    assert_matches_file(draw(_with_steady_hashes(comment, name), caption), PROJECT / f"docs/pictures/{name}.svg")


def _with_steady_hashes(comment, seed):
    """Commits differ from run to run. Each gets a stand-in of the same length, in the order in which they appear."""
    stand_ins = {}

    def stand_in(found):
        return stand_ins.setdefault(found[0][:7], sha256(f"{seed}{len(stand_ins)}".encode()).hexdigest())[
            : len(found[0])
        ]

    return HASH.sub(stand_in, comment)


def test_the_review(bot, repo):
    values = example()[VALUES] + "\nsecurityContext:\n  privileged: true\n"
    pull = repo.open_pull("maintainer", "Debug payments", {VALUES: values})
    bot.deliver(pull.opened)
    (summary,) = pull.replies
    assert_pictured("review", summary, "commented on the pull request “Debug payments”")


def test_the_plan_and_its_receipt(bot, repo, issue, monkeypatch, tmp_path):
    with SyncingCluster(repo.git, "argocd/apps/checkout-staging.yaml", tmp_path) as cluster:
        identity = {"kubeconfig": str(cluster.cluster(tmp_path).reader.kubeconfig)}
        binding = {"clusters": ["staging"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"staging": {"reader": identity, "applier": identity}}))
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))
        monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0.1")
        monkeypatch.setenv("MERGEOPS_VERIFY_SECONDS", "10")

        bot.ask(issue, "scale checkout to 5 in staging")
        (pull,) = repo.pulls
        bot.deliver(pull.opened)
        bot.deliver(pull.merge("maintainer"))

    # The footer holds the plan's random id and the time at which it expires.
    assert_pictured("plan", pull.body.rpartition("\n\n<sub>")[0], f"opened pull request #{pull.number}")
    receipt = pull.replies[-1]
    assert receipt.startswith("**Applied and verified:**"), receipt
    assert_pictured("receipt", receipt, "commented after the merge")
