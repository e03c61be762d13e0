"""From the webhook of a person's merge to its receipt."""

import pytest
import yaml

from mergeops.flows.merges.rounds import next_look
from tests.fakes.kubernetes import ago, manifest
from tests.merges import application, shop_files, web_in

HOUR = 3600
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"mode": "fast"}}


def receipt(pull):
    (comment,) = pull.replies
    return comment


def test_one_comment_follows_each_environment(merge, cluster, rounds, github, bot, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "30")
    pull = merge(web_in("staging", tag="2") | web_in("production", tag="2"))
    rounds.after()
    assert receipt(pull).startswith("**Waiting in production, staging.**")
    assert "It waits for a manual sync" in receipt(pull)

    github.requests.clear(), cluster.requests.clear()
    rounds.after()
    assert github.requests == []
    assert not any(path.endswith("/pods") for path, _ in cluster.requests)

    cluster.deploy("staging", pull.merge_commit, tag="2")
    rounds.after(HOUR)
    assert "must now stay ready" in receipt(pull)
    rounds.after(31)
    assert receipt(pull).startswith("**Waiting in production; live in staging.**")
    assert "/mergeops promote" not in receipt(pull)

    rounds.after(72 * HOUR)
    assert receipt(pull).startswith("**Not arrived in production; live in staging.**")
    assert bot.services.watches.count() == 0
    assert cluster.dry_runs == []

    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
    cluster.deploy("production", pull.merge_commit, tag="2")
    bot.deliver(pull.comment("maintainer", "/mergeops verify"))
    rounds.after(-72 * HOUR)
    assert receipt(pull).startswith("**Live in production, staging.**")


def test_a_success_offers_a_promotion_and_names_what_still_runs(repo, merge, cluster, rounds):
    repo.push({"web/staging/settings.yaml": yaml.safe_dump(SETTINGS)})
    cluster.add(manifest("ConfigMap", "settings", "shop-staging", data=SETTINGS["data"]))
    pull = merge(web_in("staging", tag="2") | {"web/staging/settings.yaml": None})
    cluster.deploy("staging", pull.merge_commit, tag="2")
    rounds.after()
    assert receipt(pull).startswith("**Live in staging.**")
    assert "**Left git, and still runs** for web in staging: ConfigMap/settings in shop-staging." in receipt(pull)
    assert "\n/mergeops promote web from staging to production\n" in receipt(pull)


def test_a_controller_that_prunes_gets_time_to(repo, merge, cluster, rounds):
    pruning = application("staging")
    pruning["spec"]["syncPolicy"] = {"automated": {"prune": True}}
    repo.push({"web/staging/settings.yaml": yaml.safe_dump(SETTINGS), "argocd/staging.yaml": yaml.safe_dump(pruning)})
    cluster.add(manifest("ConfigMap", "settings", "shop-staging", data=SETTINGS["data"]))
    pull = merge({"web/staging/settings.yaml": None})
    cluster.deploy("staging", pull.merge_commit)
    rounds.after()
    assert "is still to be deleted" in receipt(pull)
    rounds.after(601)
    assert "**Left git, and still runs**" in receipt(pull)


@pytest.mark.parametrize("environment", ["staging", "qa"])
def test_an_app_that_left_git_is_live_only_once_it_is_gone(repo, merge, rounds, environment):
    files = web_in(environment) | {f"argocd/{environment}.yaml": yaml.safe_dump(application(environment))}
    repo.push(files)
    pull = merge(dict.fromkeys(files))
    rounds.after()
    is_running = environment == "staging"
    assert ("Deployment/web in shop-" in receipt(pull).partition("still runs")[2]) == is_running
    assert ("web: Not arrived" if is_running else "**Live in qa") in receipt(pull)


def test_a_sync_window_is_named(merge, cluster, rounds):
    window = {"kind": "deny", "schedule": "* * * * *", "duration": "1h", "applications": ["*"]}
    project = {
        "kind": "AppProject",
        "metadata": {"name": "shop", "namespace": "argocd"},
        "spec": {"syncWindows": [window]},
    }
    cluster.add(application("staging") | project)
    pull = merge(web_in("staging", tag="2"))
    rounds.after()
    assert "A sync window blocks web-staging" in receipt(pull)


def test_the_revert_of_a_rebased_failure_takes_back_all_its_commits(repo, bot, bind, cluster, rounds):
    pull = repo.open_pull("maintainer", "Change web", web_in("staging", tag="404"))
    pull.push(web_in("staging", tag="404", replicas=2) | {"NOTES.md": "More pods.\n"})
    pull.push({"NOTES.md": "Two pods.\n"})
    bot.deliver(pull.merge("maintainer", "rebase"))
    # It arrives before the first look.
    cluster.deploy("staging", pull.merge_commit, tag="404", replicas=2)
    rounds.after()
    assert receipt(pull).startswith("**Failed in staging.**")
    assert "This change caused it." in receipt(pull)
    assert "**Root cause**" in receipt(pull)
    assert repo.pulls == [pull]

    (command,) = (line for line in receipt(pull).splitlines() if line.startswith("/mergeops "))
    assert command.endswith("for web in staging")
    bot.deliver(pull.comment("maintainer", command))
    path, text = web_in("staging").popitem()
    assert repo.git.git("show", f"{repo.pulls[-1].head}:{path}") == text.strip(), pull.replies[-1]


@pytest.mark.parametrize("is_seen_before", [True, False])
def test_what_was_already_broken_gets_no_revert(repo, merge, cluster, rounds, is_seen_before):
    repo.push(web_in("staging", tag="404"))
    cluster.deploy("staging", repo.tip("main"), tag="404", since=ago(minutes=1))
    pull = merge(web_in("staging", tag="404", replicas=2))
    if is_seen_before:
        rounds.after()
    cluster.deploy("staging", pull.merge_commit, tag="404", replicas=2)
    rounds.after()
    assert receipt(pull).startswith("**Already broken in staging.**")
    assert f"revert {pull.merge_commit[:7]}" not in receipt(pull)


def test_merges_that_arrive_together_are_each_judged_alone(merge, cluster, rounds):
    overwritten = merge(web_in("staging", tag="2"))
    earlier = merge(web_in("staging", tag="2") | {"web/staging/settings.yaml": yaml.safe_dump(SETTINGS)})
    bad = merge(web_in("staging", tag="404"))
    later = merge(web_in("staging", tag="404", replicas=2))
    rounds.after()
    cluster.deploy("staging", later.merge_commit, tag="404", replicas=2)
    cluster.add(manifest("ConfigMap", "settings", "shop-staging", data=SETTINGS["data"]))
    rounds.after()
    assert receipt(overwritten).startswith("**Superseded")
    assert receipt(earlier).startswith("**Live")
    assert f"/mergeops revert {bad.merge_commit[:12]} for web in staging" in receipt(bad)
    assert "Another change caused it" in receipt(later)
    assert f"revert {later.merge_commit[:7]}" not in receipt(later)


def test_a_merge_does_not_answer_for_a_later_one(merge, cluster, rounds):
    good, bad = merge(web_in("staging", replicas=2)), merge(web_in("staging", tag="404", replicas=2))
    cluster.deploy("staging", bad.merge_commit, tag="404", replicas=2)
    rounds.after()
    assert receipt(good).startswith("**Superseded")
    assert "has broken the app" in receipt(good)
    assert receipt(bad).startswith("**Failed")


@pytest.mark.parametrize("files", [shop_files(with_argo_cd=False)])
def test_a_pipeline_that_skips_a_merge_supersedes_it(merge, cluster, rounds):
    first, second = merge(web_in("staging", tag="2")), merge(web_in("staging", tag="3"))
    rounds.after()
    assert "It waits to be deployed with your own pipeline." in receipt(first)
    cluster.deploy("staging", "", tag="3")
    rounds.after()
    assert [receipt(each).split()[0] for each in (first, second)] == ["**Superseded", "**Live"]


def test_a_bot_gets_a_check_and_a_comment_only_for_a_failure(repo, merge, cluster, rounds):
    good = merge(web_in("staging", tag="2"), "renovate[bot]")
    rounds.after()
    cluster.deploy("staging", good.merge_commit, tag="2")
    rounds.after()
    bad = merge(web_in("production", tag="404"), "renovate[bot]")
    cluster.deploy("production", bad.merge_commit, tag="404")
    rounds.after()
    assert good.replies == []
    assert receipt(bad).startswith("**Failed in production.**")
    runs = [(each["name"], each["head_sha"], each["conclusion"]) for each in repo.check_runs]
    assert runs == [
        ("mergeops/receipt", good.merge_commit, "success"),
        ("mergeops/receipt", bad.merge_commit, "failure"),
    ]


def test_a_public_repository_gets_the_verdict_alone(repo, merge, cluster, rounds):
    pull = merge(web_in("staging", tag="404"))
    repo.private = False
    cluster.deploy("staging", pull.merge_commit, tag="404")
    rounds.after()
    assert receipt(pull).startswith("**Failed in staging.**")
    assert not any(word in receipt(pull) for word in ("web-404", "ImagePull", "Root cause", "Deployment", "shop-"))


def test_what_cannot_be_read_is_unknown(merge, bind, cluster, rounds):
    bind(namespaces=["shop-staging"])
    pull = merge(web_in("staging", tag="2") | web_in("production", tag="2"))
    for environment in ("staging", "production"):
        cluster.deploy(environment, pull.merge_commit, tag="2")
    cluster.is_down = True
    rounds.after()
    assert receipt(pull).startswith("**Unknown in production, staging.**")
    cluster.is_down = False
    rounds.after()
    assert receipt(pull).startswith("**Unknown in production; live in staging.**")
    assert not any("shop-production" in path for path, _ in cluster.requests)


def test_a_verdict_outlasts_an_outage_of_github_and_is_posted_once(merge, cluster, rounds, github, bot):
    pull = merge(web_in("staging", tag="2"))
    cluster.deploy("staging", pull.merge_commit, tag="2")
    github.fail("POST", "/comments$", status=502, after_effect=True)
    rounds.after()
    assert bot.services.watches.count() == 1
    cluster.is_down = True
    rounds.after()
    assert receipt(pull).startswith("**Live in staging.**")
    assert bot.services.watches.count() == 0


def test_a_merge_that_reaches_no_cluster_gets_no_receipt(merge, bot, rounds):
    pull = merge({"README.md": "Hello\n"})
    rounds.after()
    assert pull.replies == []
    assert "changed nothing in a cluster" in bot.ask(pull, "verify")


def test_looks_back_off_to_five_minutes():
    now, looks = 0, 0
    while now < 72 * HOUR:
        due = next_look(now, 0, is_rolling_out=False)
        assert 3 <= due - now <= 300
        now, looks = due, looks + 1
    assert looks < 900
    assert next_look(HOUR, 0, is_rolling_out=True) == HOUR + 15
