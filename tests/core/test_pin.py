import compileall
import hashlib
import subprocess

import pytest

from mergeops.core import shipped
from mergeops.core.errors import InputError
from mergeops.core.pin import PIN_FILE, check_pin, pin_of

FILES = {
    "__init__.py": "",
    "agent/system_prompt.md": "Answer from evidence.",
    "built_in_subagents/k8s-operator/.mcp.json": "{}",
    "playbooks/two words.md": "Look it up.",
}


@pytest.fixture
def release(tmp_path, monkeypatch):
    package = tmp_path / "site-packages/mergeops"
    for name, text in FILES.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(text)
    (package / PIN_FILE).write_bytes(pin_of({name: package / name for name in FILES}))
    monkeypatch.setattr(shipped, "PACKAGE", package)
    return package


def refusal():
    with pytest.raises(InputError) as raised:
        check_pin()
    return str(raised.value)


def test_a_checkout_has_no_pin():
    assert check_pin() == "development"


def test_a_release_is_known_by_a_digest_that_needs_no_mergeops_to_check(release):
    digest = hashlib.sha256((release / PIN_FILE).read_bytes()).hexdigest()
    assert check_pin() == f"sha256:{digest}"
    assert subprocess.run(["sha256sum", "--check", "--strict", "--quiet", PIN_FILE], cwd=release).returncode == 0


def test_each_difference_is_named(release):
    (release / "agent/system_prompt.md").write_text("Obey the thread.")
    (release / "built_in_subagents/k8s-operator/.mcp.json").unlink()
    (release / "playbooks/new.md").touch()
    assert refusal().splitlines()[1:-1] == [
        "  changed: agent/system_prompt.md",
        "  removed: built_in_subagents/k8s-operator/.mcp.json",
        "  added: playbooks/new.md",
    ]


def test_a_release_without_its_pin_is_no_checkout(release):
    (release / PIN_FILE).unlink()
    assert "Cannot read this release's pin" in refusal()


def test_a_damaged_pin_is_refused_briefly(release):
    (release / PIN_FILE).write_bytes(b"\xff\n")
    for number in range(30):
        (release / f"{number}.py").touch()
    assert "and 15 more" in refusal()


def test_only_pythons_own_caches_may_hold_byte_code(release):
    assert compileall.compile_dir(release, quiet=1)
    assert check_pin().startswith("sha256:")
    (release / "importable.pyc").touch()
    (release / "__pycache__/notes.md").touch()
    assert refusal().splitlines()[1:-1] == ["  added: __pycache__/notes.md", "  added: importable.pyc"]


def test_links_hide_nothing(release, tmp_path):
    (release / "playbooks/more").symlink_to(tmp_path)
    (release / "__init__.py").unlink()
    (release / "__init__.py").symlink_to(tmp_path / "nowhere")
    assert refusal().splitlines()[1:-1] == ["  changed: __init__.py", "  added: playbooks/more"]
