import time

from mergeops.store.conversations import Question, Turn
from mergeops.store.retention import prune


def ask(services, key, thread):
    question = Question(key=key, thread=thread, asker="maintainer", text="Why?")
    services.conversations.add_question(question)
    services.conversations.add_turn(question, 0, Turn(role="user", content=[]))


def test_old_text_goes_and_nothing_can_be_done_twice(on_either_database, bot):
    services = bot.services
    services.inbox.add([("old", "its text")])
    services.inbox.mark(["old"], "done")
    ask(services, "idle/1", "idle")
    ask(services, "busy/1", "busy")
    services.effects.remember("comment", "old", lambda: "1234")
    services.effects.remember("stage", "old", lambda: "x" * 1000)
    before = time.time()
    ask(services, "busy/2", "busy")

    prune(services.database, before)
    services.inbox.add([("old", "sent again")])
    assert services.inbox.standing("old").event.job == ""
    assert services.conversations.thread("idle") == []
    assert [len(each.turns) for each in services.conversations.thread("busy")] == [1, 1]
    assert [services.effects.remember(key, "new", lambda: "again") for key in ("comment", "stage")] == ["1234", ""]


def test_what_an_open_event_may_need_is_kept_however_old(bot):
    services = bot.services
    services.inbox.add([("open", "its text")])
    services.effects.remember("stage", "open", lambda: "x" * 1000)
    prune(services.database, time.time() + 1)
    assert services.inbox.standing("open").event.job == "its text"
    assert services.effects.remember("stage", "open", lambda: "again") == "x" * 1000
