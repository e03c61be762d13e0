import pytest

from mergeops.core.errors import InputError, TransientError
from mergeops.store.alerts import Alerts
from mergeops.web.alerts import MAX_BODY_BYTES
from tests.fakes.alertmanager import alert, delivery
from tests.harness import stored_bytes

GOOD = delivery(alert("DiskFull", 1e9))


def test_only_the_token_is_let_in_and_before_the_body_is_parsed(on_call):
    token = on_call.token_file.read_text().strip()
    for header in ("", "Bearer", f"Bearer {token}x", f"Bearer {token[:-1]}", f"Basic {token}", token, b"Bearer \xe9"):
        assert on_call.post(b"{broken", header).status_code == 401
    assert on_call.post(GOOD, f"bearer  {token}").status_code == 202


def test_it_is_off_without_a_receiver(on_call):
    on_call.configure(receivers=[])
    assert on_call.post(GOOD, "Bearer ").status_code == 404


def test_a_token_file_may_be_saved_by_any_editor(on_call):
    token = on_call.token_file.read_text().strip()
    for saved in (token, f"\ufeff{token}\r\n", f"  {token}\n\n"):
        on_call.token_file.write_bytes(saved.encode())
        on_call.configure()
        assert on_call.post(GOOD).status_code == 202


def test_a_mistake_in_a_receiver_stops_the_start(on_call, tmp_path):
    good = {"token_file": str(on_call.token_file), "repo": "Acme/Infra", "cluster": "prod"}
    (tmp_path / "short").write_text("short")
    (tmp_path / "empty").touch()
    for receivers, problem in [
        ([good | {"repo": "acme/other"}], "not in MERGEOPS_REPOS"),
        ([good | {"cluster": "staging"}], "not bound to"),
        ([good | {"token_file": str(tmp_path / "absent")}], "No such file"),
        ([good | {"token_file": str(tmp_path / "short")}], "at least 16"),
        ([good | {"token_file": str(tmp_path / "empty")}], "must hold one token"),
        ([good, good], "Give each its own"),
    ]:
        with pytest.raises(InputError, match=problem):
            on_call.configure(receivers=receivers)


def test_a_bad_body_is_named_and_not_stored(on_call):
    for body, status, problem in [
        (b"{broken", 400, "Invalid JSON"),
        (b"[" * 100_000, 400, "Invalid JSON"),
        (GOOD | {"version": "5"}, 422, "version"),
        (GOOD | {"alerts": []}, 422, "alerts"),
        (GOOD | {"alerts": [GOOD["alerts"][0] | {"startsAt": "soon"}]}, 422, "alerts.0.startsAt"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "max_alerts"),
    ]:
        response = on_call.post(body)
        assert response.status_code == status
        assert problem in response.text
    assert on_call.services.alerts.waiting() == 0


def test_no_odd_field_gives_a_500_or_a_group_that_cannot_be_published(on_call):
    statuses, odd = (
        set(),
        (None, [], {}, "", "\0", "\ud800", 10**40, "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z"),
    )
    for index, value in enumerate(odd):
        bodies = [GOOD | {key: value} for key in GOOD]
        bodies += [GOOD | {"alerts": [GOOD["alerts"][0] | {key: value}]} for key in GOOD["alerts"][0]]
        statuses |= {on_call.post(each | {"groupKey": str(index % 3)}).status_code for each in bodies}
    assert statuses == {202, 400, 422}
    on_call.wait(0)
    assert (len(on_call.repo.issues), on_call.services.alerts.waiting()) == (3, 0)


def test_what_cannot_be_stored_is_not_acknowledged(on_call, monkeypatch):
    def unavailable(*_):
        raise TransientError("disk full")

    monkeypatch.setattr(Alerts, "record", unavailable)
    assert on_call.post(GOOD).status_code == 503


def test_it_is_on_disk_and_redacted_before_the_acknowledgement(on_call):
    secrets = ["ghp_" + "a1B2" * 9, "c0rrect-h0rse-b4ttery", on_call.token_file.read_text().strip()]
    said = {"summary": f"{secrets[0]} was used with {secrets[2]}", "password": secrets[1]}
    on_call.send(
        alert("Leak", on_call.now, annotations=said, url=f"https://ci:{secrets[1]}@example.com"), group_by=["url"]
    )
    assert "mergeops_alerts_waiting 1.0" in on_call.client.get("/metrics").text
    on_call.configure()
    on_call.wait(0)
    assert "was used with" in on_call.issue.body
    for secret in secrets:
        assert secret.encode() not in stored_bytes()
        assert secret not in on_call.issue.title + on_call.issue.body
