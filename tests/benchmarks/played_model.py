"""Replays the replies of a model that saw only what mergeops sends, and checks where each conversation ends.

python -m tests.benchmarks.played_model CLONES

A reply is a text, or a list of tool calls. Each conversation must lose no statement, and `expected` must be in its
answer or in the preview of its proposal.
"""

import os
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import yaml

from mergeops.core.settings import load_settings
from mergeops.flows.answer import answer_locally, local_workspace
from mergeops.flows.planner import Planner
from mergeops.flows.planning import local_scope
from mergeops.flows.services import Services
from tests.benchmarks.measure import print_table
from tests.fakes.anthropic import FakeAnthropic, call, calls, say

CASES = Path(__file__).with_suffix(".yaml")


def step(reply):
    return say(reply) if isinstance(reply, str) else calls(*(call(name, **given) for name, given in reply))


def play(case, clones, commit, data_dir):
    """Whether it ended right, and after how many turns."""
    with FakeAnthropic() as model:
        os.environ |= {"ANTHROPIC_API_KEY": model.api_key, "ANTHROPIC_BASE_URL": model.url}
        model.script(*map(step, case["replies"]))
        model.always(say("I don't have enough signal."))
        services = Services(load_settings().model_copy(update={"data_dir": data_dir, "deadline_seconds": 900}))
        text, is_change = case["request"], case["kind"] == "change"
        workspace = local_workspace(services, clones / case["repo"])
        pinned = replace(workspace, main=workspace.main.at(commit))
        planner = Planner(services.settings, local_scope(None)[0], lambda: pinned.catalog)
        workspace = replace(pinned, planning=planner.planning(text, "played") if is_change else None)
        answer = answer_locally(services, workspace, text, f"local/{model.url.rpartition(':')[2]}")
    outcome = model.everything_sent.rpartition("</request>")[2] if answer.proposed else answer.answer
    is_whole = not any("left out" in each for each in answer.notes)
    return is_whole and case["expected"] in outcome, len(model.requests)


def main(clones):
    played, results = yaml.safe_load(CASES.read_text()), {"question": [], "change": []}
    with tempfile.TemporaryDirectory() as data_dir:
        for case in played["cases"]:
            is_right, turns = play(case, clones, played["commits"][case["repo"]], Path(data_dir))
            results[case["kind"]].append((is_right, turns))
            print("right" if is_right else "WRONG", turns, case["request"], flush=True)
    rows = (
        [kind, f"{sum(right for right, _ in each)} of {len(each)}", statistics.median(turns for _, turns in each)]
        for kind, each in results.items()
    )
    print_table(["request", "right", "median turns"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
