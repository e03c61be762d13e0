"""A confined program gets its inputs and nothing else. Each attempt is also made unconfined, where it must succeed."""

import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mergeops.apps.render import sandbox
from mergeops.apps.render.confinement import landlock, launch
from mergeops.flows.doctor.programs import check_confinement

pytestmark = pytest.mark.skipif(bool(launch.obstacle()), reason=str(launch.obstacle()))

ATTEMPTS = {
    "read a file": "open('{key}').read()",
    "read through a link": "os.symlink('{key}', 'link'); open('link').read()",
    "list a folder": "os.listdir('{folder}')",
    "make a file": "open('{folder}/new', 'w')",
    "truncate a file": "os.truncate('{key}', 1)",
    "truncate a readable file": "os.open('{library}', os.O_RDONLY | os.O_TRUNC)",
    "read another process's environment": "open('/proc/{pid}/environ').read()",
    "open another process's files": "open('/proc/{pid}/fd/0')",
    "signal another process": "os.kill({pid}, 18)",
    "change another process's limits": "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "connect by TCP": "socket().connect(('127.0.0.1', {tcp}))",
    "send by UDP": "socket(AF_INET, SOCK_DGRAM).sendto(b'a', ('127.0.0.1', {udp}))",
    "connect to a Unix socket": "socket(AF_UNIX).connect('{folder}/stream')",
    "connect to an abstract socket": "socket(AF_UNIX).connect('\\0{folder}')",
    "send from a pair of sockets": "socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'a', '{folder}/datagrams')",
    "run a shell": "assert os.spawnl(os.P_WAIT, '/bin/sh', 'sh', '-c', ':') == 0",
    "run an input": "os.chmod('true', 0o755); assert os.spawnl(os.P_WAIT, './true', 'true') == 0",
}
TRY_EACH = """
import os, sys
from _socket import *
for attempt in sys.argv[1:]:
    try:
        exec(attempt)
        print("done", flush=True)
    except (OSError, AssertionError):
        print("refused", flush=True)
"""


def python(code, *arguments, files=None, **options):
    return sandbox.run([sys.executable, "-I", "-S", "-c", code, *arguments], files or {}, time.time_ns(), **options)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def cannot_confine(monkeypatch):
    monkeypatch.setattr(launch, "obstacle", lambda: "Landlock is not available.")


@pytest.fixture
def outcomes(tmp_path_factory, monkeypatch):
    """Makes every attempt on this test's own files, process and sockets."""
    folder = tmp_path_factory.mktemp("out")
    for name in ("key", "library"):
        (folder / name).write_text("private")
    monkeypatch.setattr(launch, "ALWAYS_READABLE", [folder / "library"])
    with (
        (folder / "key").open() as key,
        subprocess.Popen(["sleep", "60"], stdin=key) as other,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{folder}/stream", family=socket.AF_UNIX),
        socket.create_server(f"\0{folder}", family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        udp.bind(("127.0.0.1", 0))
        datagrams.bind(f"{folder}/datagrams")
        places = {"folder": folder, "key": folder / "key", "library": folder / "library", "pid": other.pid}
        places |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        attempts = [each.format(**places) for each in ATTEMPTS.values()]
        files = {"true": Path(shutil.which("true")).read_bytes()}
        yield lambda: dict(zip(ATTEMPTS, python(TRY_EACH, *attempts, files=files).split(), strict=True))
        other.kill()


@pytest.mark.usefixtures("cannot_confine")
def test_every_attempt_succeeds_unconfined(outcomes):
    assert outcomes() == dict.fromkeys(ATTEMPTS, "done")


@pytest.mark.parametrize("version", [1, 2, 3, 99])
def test_every_attempt_is_refused_with_each_landlock_version(outcomes, monkeypatch, version):
    version = min(version, landlock.version())
    monkeypatch.setattr(landlock, "version", lambda: version)
    assert outcomes() == dict.fromkeys(ATTEMPTS, "refused")


def test_modes_and_times_of_other_files_stay(tmp_path):
    (key := tmp_path / "key").touch(0o600)
    before = key.stat()
    python(f"import os; os.chmod('{key}', 0o644); os.utime('{key}', (0, 0))")
    assert (key.stat().st_mode, key.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_it_works_freely_in_its_own_folders():
    code = "import os, shutil, tempfile; print(open(shutil.move('a/b', tempfile.mkdtemp())).read()); os.rmdir('a')"
    assert python(code, files={"a/b": b"input"}) == "input\n"


def test_it_cannot_swap_its_output_for_a_link(tmp_path):
    (tmp_path / "key").write_text("private")
    assert python(f"import os; print('own'); os.remove('../out'); os.symlink('{tmp_path}/key', '../out')") == "own\n"


def test_it_runs_only_the_programs_named():
    assert sandbox.run(["env", "echo", "hello"], {}, may_run=["echo"]) == "hello\n"
    with pytest.raises(sandbox.RenderError, match="Permission denied"):
        sandbox.run(["env", shutil.which("echo"), "hello"], {})


def test_a_timeout_ends_its_children_too():
    marker = f"61.{os.getpid()}"
    with pytest.raises(sandbox.RenderError, match="took longer"):
        sandbox.run(["sh", "-c", f"sleep {marker}; :"], {}, may_run=["sleep"], seconds=0.3)
    deadline = time.monotonic() + 10
    while marker in subprocess.run(["ps", "-eo", "args"], capture_output=True, text=True).stdout:
        assert time.monotonic() < deadline


def test_mergeops_itself_stays_free_and_runs_stay_apart(tmp_path):
    def render(number):
        (tmp_path / str(number)).write_text(sandbox.run(["cat", "a"], {"a": b"%d" % number}))
        return (tmp_path / str(number)).read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(render, range(12))) == list(map(str, range(12)))


class TestInstallations:
    @pytest.fixture(params=["helm", "kustomize"])
    def real(self, request, tmp_path, monkeypatch):
        """The program, whose version the test then asks for by another way."""
        program = Path(shutil.which(request.param)).resolve()
        version = sandbox.run([str(program), "version"], {})
        monkeypatch.setenv("HOME", str(tmp_path))
        yield program
        assert sandbox.run([program.name, "version"], {}) == version

    @pytest.fixture
    def on_path(self, tmp_path, monkeypatch):
        def add(folder):
            (tmp_path / folder).mkdir(parents=True)
            monkeypatch.setenv("PATH", str(tmp_path / folder), prepend=":")
            return tmp_path / folder

        return add

    @pytest.mark.parametrize("way", ["link", "wrapper", "asdf", "mise", "snap"])
    def test_a_renderer_runs_however_it_is_installed(self, real, on_path, tmp_path, way):
        answer_which = f'#!/bin/sh\n[ "$1 $PWD" = "which {tmp_path}" ] && echo {real}\n'
        if way == "link":
            (on_path("bin") / real.name).symlink_to(real)
        elif way == "wrapper":
            script(on_path("bin") / real.name, f'#!/usr/bin/env sh\nexec "{real}" "$@"\n')
        elif way == "asdf":
            script(on_path(".asdf/shims") / real.name, f'#!/bin/sh\nexec asdf exec {real.name} "$@"\n')
            script(tmp_path / ".asdf/bin/asdf", answer_which)
        elif way == "mise":
            (on_path("shims") / real.name).symlink_to(script(on_path("bin") / "mise", answer_which))
        else:
            (on_path("snap/bin") / real.name).symlink_to(script(tmp_path / "usr/bin/snap", "#!/bin/sh\nexit 1\n"))
            (tmp_path / "snap" / real.name).mkdir()
            (tmp_path / "snap" / real.name / "current").symlink_to(real.parent)
        assert Path(shutil.which(real.name)).is_relative_to(tmp_path)

    def test_a_shim_that_leads_nowhere_is_named(self, on_path):
        script(on_path(".asdf/shims") / "helm", "#!/bin/sh\n")
        with pytest.raises(sandbox.MissingProgramError, match="`asdf which helm` finds nothing"):
            sandbox.run(["helm", "version"], {})

    def test_a_python_program_reads_its_own_environment(self, tmp_path):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "own env"], check=True)
        (next(tmp_path.glob("own env/lib/*/site-packages")) / "scanner.py").write_text("import ssl; print('scanned')")
        # pip writes this where the path cannot stand in the first line.
        start = f"#!/bin/sh\n'''exec' \"{tmp_path}/own env/bin/python\" \"$0\" \"$@\"\n' '''\nimport scanner\n"
        (tmp_path / "scan").symlink_to(script(tmp_path / "own env/bin/scan", start))
        assert sandbox.run([str(tmp_path / "scan")], {}) == "scanned\n"


class TestWhereItCannotConfine:
    @pytest.mark.usefixtures("cannot_confine")
    def test_the_command_line_still_runs_everything(self):
        assert python("print(1)", needs_confinement=True) == "1\n"

    @pytest.mark.usefixtures("cannot_confine")
    def test_a_server_refuses_what_needs_it_and_doctor_says_why(self, tmp_path):
        sandbox.protect([tmp_path])
        assert python("print(1)") == "1\n"
        with pytest.raises(sandbox.NotConfinedError, match="Landlock is not available"):
            python("print(1)", needs_confinement=True)
        (result,) = check_confinement()
        assert (result.status, "Landlock is not available" in result.detail) == ("warning", True)

    def test_a_key_among_the_programs_libraries_counts_as_not_confined(self):
        sandbox.protect([Path("/usr/lib/mergeops/key.pem")])
        with pytest.raises(sandbox.NotConfinedError, match=r"move /usr/lib/mergeops/key\.pem out"):
            python("print(1)", needs_confinement=True)


def test_doctor_is_content(tmp_path):
    sandbox.protect([tmp_path])
    assert [each.status for each in check_confinement()] == ["ok"]
