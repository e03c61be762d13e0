import time
from datetime import UTC, datetime

import pytest

from mergeops.core.errors import RateLimitError
from mergeops.flows import missed_events
from mergeops.flows.missed_events import Redeliveries, submit_unanswered_merges
from tests.fakes.github import Delivery
from tests.fakes.github.objects import timestamp

LISTING = ("GET", "/app/hook/deliveries")


class TestRedelivery:
    @pytest.fixture(autouse=True)
    def hook(self, github, bot, monkeypatch):
        """Each delivery is answered with `self.status`, and a redelivery is made at once."""
        self.status, self.now = 503, time.time()
        monkeypatch.setattr(Delivery, "send", lambda *_: type("Answer", (), {"status_code": self.status}))
        monkeypatch.setattr(github.hook, "redeliver", lambda delivery: github.hook.deliver(delivery, redelivery=True))
        github.hook.server_url = lambda: "the server"
        self.hook, self.recovery = github.hook, Redeliveries(bot.services, lambda: self.now)

    def redelivered(self):
        self.recovery.request()
        return [delivery for record, delivery in self.hook.attempts if record["redelivery"]]

    def test_what_failed_is_asked_for_once_and_oldest_first(self, repo, issue):
        first, second, malformed, fine = (issue.comment("maintainer", "/mergeops help") for _ in range(4))
        for self.status, delivery in [(502, first), (401, second), (503, repo.push({"a": "b"})), (422, malformed)]:
            self.hook.deliver(delivery)
        self.status = 202
        for _ in range(120):
            self.hook.deliver(fine)
        assert self.redelivered() == [first, second]
        assert self.redelivered() == [first, second]

    def test_one_that_keeps_failing_is_asked_for_ever_more_rarely_and_then_left(self, issue):
        self.hook.deliver(issue.comment("maintainer", "/mergeops help"))
        assert [len(self.redelivered()) for _ in range(2)] == [1, 1]
        self.now += 2 * 24 * 3600
        assert [len(self.redelivered()) for _ in range(12)][-1] == missed_events.MAX_ATTEMPTS - 1

    def test_the_count_of_tries_outlasts_the_pages_that_are_read(self, issue, monkeypatch):
        clock = lambda: timestamp(datetime.fromtimestamp(self.now, UTC))  # noqa: E731
        monkeypatch.setattr("tests.fakes.github.deliveries.timestamp", clock)
        self.hook.deliver(issue.comment("maintainer", "/mergeops help"))
        for _ in range(20):
            self.now += 12 * 3600
            self.recovery.request()
        assert len(self.redelivered()) == missed_events.MAX_ATTEMPTS - 1

    def test_one_that_github_will_not_resend_holds_up_no_other(self, github, issue):
        first, second = (issue.comment("maintainer", "/mergeops help") for _ in range(2))
        for each in (first, second):
            self.hook.deliver(each)
        github.fail("POST", "/deliveries/1/attempts", status=422)
        assert self.redelivered() == [second]

    def test_later_rounds_do_not_read_old_pages(self, github, issue):
        self.status, delivery = 202, issue.comment("maintainer", "/mergeops help")
        for _ in range(250):
            self.hook.deliver(delivery)
        self.now += 3600
        for _ in range(2):
            self.recovery.request()
        assert github.requests.count(LISTING) == 3 + 1

    def test_a_rate_limit_is_obeyed(self, github):
        github.fail(*LISTING, status=429, headers={"Retry-After": "900"})
        with pytest.raises(RateLimitError):
            self.recovery.request()
        for seconds in (899, 2):
            self.now += seconds
            self.recovery.request()
        assert github.requests.count(LISTING) == 2


class TestMergesThatWereNeverHeardOf:
    @pytest.fixture
    def pull(self, bot, repo, issue):
        bot.ask(issue, "set log_retention_days=30 in terraform/environments/staging.tfvars")
        return repo.pulls[-1]

    def recover(self, bot):
        submit_unanswered_merges(services := bot.services, "acme/infra")
        bot.run_jobs(services)

    @pytest.mark.parametrize("method", ["merge", "rebase"])
    def test_it_gets_one_receipt_even_if_the_webhook_comes_after_all(self, bot, pull, method):
        self.recover(bot)
        late = pull.merge("maintainer", method)
        assert pull.replies == []
        self.recover(bot)
        (receipt,) = pull.replies
        assert "Approved by `maintainer`" in receipt
        self.recover(bot)
        bot.deliver(late)
        assert pull.replies == [receipt]

    def test_a_plan_that_this_database_never_saw_is_refused_and_not_left_in_silence(
        self, bot, pull, monkeypatch, tmp_path
    ):
        pull.merge("maintainer")
        monkeypatch.setenv("MERGEOPS_DATA_DIR", str(tmp_path / "new"))
        self.recover(bot)
        assert [each.startswith("**Refused:**") for each in pull.replies] == [True]

    def test_a_database_from_a_backup_does_not_apply_again(self, bot, pull, monkeypatch, tmp_path):
        with bot.services.database.reading() as connection:
            connection.exec_driver_sql(f"VACUUM INTO '{tmp_path}/backup.sqlite'")
        bot.deliver(pull.merge("maintainer"))
        monkeypatch.setenv("MERGEOPS_DATABASE_URL", f"sqlite:///{tmp_path}/backup.sqlite")
        self.recover(bot)
        assert len(pull.replies) == 1
        assert bot.audited("apply") == []
