import re
from pathlib import Path

import pytest

from mergeops.agent.checking import check_answer
from mergeops.agent.shown import Shown
from mergeops.contracts.output import Output
from tests.fakes.anthropic import call, say

PATHS = {
    "BASE": "charts/shop/values.yaml",
    "PROD": "charts/shop/values-production.yaml",
    "STAGING": "charts/shop/values-staging.yaml",
    "NORTH": "charts/shop/values-north-1.yaml",
    "VARS": "terraform/terraform.tfvars",
}
FILES = {
    PATHS["BASE"]: "web:\n  replicas: 1\n\n  port: 80\nbeta: false\n",
    PATHS["NORTH"]: "web:\n  replicas: 5\nname: north-1\nbeta: true\n",
    PATHS["STAGING"]: "web:\n  replicas: 2\nimage:\n  tag: v1.4.2\nautoscaling:\n  enabled: false\n",
    PATHS["PROD"]: """\
web:
  replicas: 3 # was 9
  resources:
    requests:
      cpu: 500m
      memory: 512Mi
    limits:
      cpu: 2
      memory: 2Gi
  sessionSeconds: 5400
  repository: ghcr.io/acme/shop
  tag: v1.4.2
ingress:
  issuer: letsencrypt-prod
  hosts:
    - shop.example.com
    - www.example.com
  class: traefik
autoscaling:
  enabled: true
  minReplicas: 4
  maxReplicas: 12
  targetCPUUtilizationPercentage: 80
worker:
  replicas: 6
  resources: {requests: {cpu: 250m}, limits: {cpu: 750m}}
  env:
    - name: POOL_SIZE
      value: "20"
    - name: RETRIES
      value: "5"
""",
    PATHS["VARS"]: """\
log_retention_days  = 14
allocated_storage   = 100
volume_type         = "gp3"
min_connections     = 10
max_connections     = 1500
cluster_version     = "1.30"
backup_schedule     = "30 3 * * *"
deletion_protection = false
skip_final_snapshot = true
admin_rate_limit    = 750
rate_limit          = 300
maintenance_window  = "wed:07:00-wed:09:00"
idle_timeout        = 60
read_only_root_filesystem = true
address_pool        = "10.0.0.10-10.0.0.20"
sample_rate         = 0.001
drift_detection     = { mode = "enabled", history = 3 }
quiet_hours         = "22:0-8:0"
target_revision     = "main"
source_commit       = "8120465be1c07d9a3f52e6b48c0d17a9e3f4b265"
CACHE_ENABLED       = "1"
pdb                 = { enabled = true, min_available = 2 }
http2push           = true
access_logs         = false
LOG_SINK_ADDRESS    = "collector.logs.svc.cluster.local"
LOG_SINK_FORMAT     = "json_lines"
LOG_SERVICE_NAME    = "shop"
no_telemetry        = true
insecure_skip_verify = false
""",
}


def spelled_out(text):
    return re.sub(rf"\[({'|'.join(PATHS)}):", lambda found: f"[{PATHS[found[1]]}:", text)


@pytest.fixture
def check(workspace_of):
    workspace = workspace_of(FILES)
    output = Output(workspace.main.redactor)
    for path, text in FILES.items():
        output.file_lines(workspace.main, path, [n for n, line in enumerate(text.split("\n"), 1) if line])
    return lambda text, **shown: check_answer(spelled_out(text), workspace, Shown(output.reads, **shown))


def test_true_statements_stand_and_false_ones_go(check):
    question, misjudged = "", []
    for line in Path(__file__).with_name("claims.txt").read_text().splitlines():
        sign, text = line[:1], line[2:].replace("\\n", "\n")
        question = text if sign == "?" else question
        if sign in ("+", "-"):
            checked = check(text, question=question)
            if checked.rejected or checked.text != (spelled_out(text) if sign == "+" else ""):
                misjudged.append((line, checked.rejected, checked.unsupported))
    assert misjudged == []


def test_only_the_wrong_sentence_goes_and_its_citation_with_it(check):
    checked = check("- It runs 47 replicas. [PROD:2] Staging runs 2, e.g. for tests [STAGING:2].\n- It has 8 [BASE:2].")
    assert checked.text == spelled_out("- Staging runs 2, e.g. for tests [STAGING:2].")
    assert [each.path for each in checked.citations] == [PATHS["STAGING"]]


def test_a_lead_sentence_rests_on_the_citations_that_follow(check):
    details = "\n\n- staging: 2 [STAGING:2]\n- production: 3 [PROD:2]"
    assert not check(f"Two environments set it, and production runs 3 replicas.{details}").unsupported
    assert check(f"Production runs 2 replicas.{details}").text == spelled_out(details.strip())


def test_quoted_code_is_checked_and_suggested_code_is_not(check):
    assert check("It says so [PROD:2].\n```yaml\nreplicas: 47\n```").text == spelled_out("It says so [PROD:2].")
    assert not check("It says so [PROD:2].\n```yaml\nreplicas: 3\n```").unsupported
    assert not check("It has 3 [PROD:2]. To raise it, write:\n```yaml\nreplicas: 47\n```").unsupported


def test_a_blank_line_need_not_have_been_read(check):
    assert check("It listens on port 80 [BASE:1-4].").citations


def test_excerpts_show_the_deciding_lines_of_a_long_range(check):
    checked = check("The web tier has 3 replicas, and `RETRIES` is 5 [PROD:1-31].")
    first, last = (each.excerpt for each in checked.citations)
    assert "replicas: 3" in first and 'value: "5"' in last


def test_a_tool_may_have_computed_the_value(check):
    computed = {'effective_value "shop" "staging"': "Deployment/shop spec.revisionHistoryLimit = 17"}
    assert not check("It keeps a history of 17 revisions [STAGING:1].", computed=computed).unsupported
    assert check("It runs 17 replicas [STAGING:2].", computed=computed).unsupported
    assert check("Production keeps a history of 17 revisions [PROD:1].", computed=computed).unsupported


class TestInAThread:
    STAGING = "terraform/environments/staging.tfvars"
    QUESTION = "what is the log retention in staging?"

    def test_a_wrong_value_gets_one_chance_to_be_corrected(self, bot, issue, model):
        model.script(say(f"47 days [{self.STAGING}:4]."), say(f"14 days [{self.STAGING}:4]."))
        reply = bot.ask(issue, self.QUESTION)
        assert "47 days is not in what it cites" in model.requests[1]["messages"][-1]["content"][0]["text"]
        assert reply.startswith("14 days") and "left out" not in reply

    def test_what_stays_wrong_is_dropped_and_the_reply_says_so(self, bot, issue, model):
        model.always(say(f"It is 47 days [{self.STAGING}:4].\n\nIt is also behind mutual TLS."))
        reply = bot.ask(issue, self.QUESTION)
        assert reply.startswith("I don't have enough signal") and "2 statements were left out" in reply
        assert "47 days" not in reply and "TLS" not in reply
        assert len(model.requests) == 2

    def test_a_commit_is_evidence_for_what_its_diff_showed(self, bot, repo, issue, model):
        repo.push({self.STAGING: "log_retention_days = 7\n"}, message="Shorten logs")
        cited = f"[commit {repo.git.head[:7]}]"
        model.script(call("diff", commit=repo.git.head))
        model.always(say(f"It went from 14 to 7 days {cited}. It was 21 days before {cited}."))
        reply = bot.ask(issue, "what changed?")
        assert "from 14 to 7" in reply and "21 days" not in reply
