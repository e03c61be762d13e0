from mergeops.plans.ops import parse_actions


def test_an_anchors_name_may_be_used_again_and_the_latest_counts():
    contents = ["&same one", "*same", "&same two", "*same"]
    text = "".join(f"- op: file.write\n  path: a.txt\n  content: {each}\n" for each in contents)
    assert [each.content for each in parse_actions(text, "actions.yaml")] == ["one", "one", "two", "two"]
