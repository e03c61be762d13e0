from tests.fakes.anthropic import say


def test_unanswered_questions_are_grouped_by_subject(cli, checkout, model):
    checkout.commit({"a.yaml": "pool: 1\n"})
    assert "No question" in cli("audit", "gaps").out
    model.script(say("It is 1 [a.yaml:1]."))
    model.always(say("I don't have enough signal."))
    for question in (
        "How large is the pool?",
        "Who is on call in production?",
        "How do we restore the database backups in production?",
        "Can a backup be restored to staging?",
    ):
        cli("ask", "--repo", checkout.path, question)
    gaps = cli("audit", "gaps", "--json").json["gaps"]
    assert [(each["subject"], len(each["questions"])) for each in gaps] == [("restore backups", 2), ("call", 1)]
    assert cli("audit", "gaps").out.startswith("restore backups: 2 questions\n  How do we restore")
