from mergeops.core.settings import Settings
from mergeops.flows.planner import Planner
from mergeops.flows.planning import local_scope
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import read_plan_file


def write(content):
    return [parse_action({"op": "file.write", "path": "NOTES.md", "content": content})]


def test_a_preview_is_published_with_the_answers_evidence_but_only_for_the_same_actions(catalog_of, plans_built):
    planner = Planner(Settings(), local_scope(None)[0], lambda: catalog_of({"README.md": "x\n"}))
    plan = planner.planning("Note it", "abc").preview(write("one\n")).plan

    commit = planner.draft(plan.id, "Note it", write("one\n"), ["tool:1"]).commit
    published = read_plan_file(commit.content(plan.path), plan.path)
    assert (published.digest, published.evidence, len(plans_built)) == (plan.digest, [*plan.evidence, "tool:1"], 1)

    assert planner.draft(plan.id, "Note it", write("two\n")).commit.content("NOTES.md") == b"two\n"
