"""The script with which the Action and `make demo` download the renderers. A stand-in for curl serves them."""

import hashlib
import re
import shutil
import subprocess
import sys
import tarfile

import pytest

from tests.harness import PROJECT

SCRIPT = (PROJECT / "infra/install-programs.sh").read_text()
CHECKSUM = re.compile(r"\b[0-9a-f]{64}\b")
NEEDED = ("bash", "cp", "gzip", "install", "mktemp", "rm", "sha256sum", "tar", "uname")


def test_it_pins_the_releases_that_the_image_has():
    image = re.findall(r"sha256:(\w+) \\\n +(\S+)", (PROJECT / "Dockerfile").read_text())
    releases = re.findall(r'"(https\S+)" \\\n +(\w+) \\\n +(\w+)', SCRIPT)
    pinned = [(amd64, url.replace("$arch", "amd64")) for url, amd64, _ in releases]
    pinned += [(arm64, url.replace("$arch", "arm64")) for url, _, arm64 in releases]
    assert (pinned, len(pinned)) == (image, 6)


@pytest.mark.skipif(sys.platform != "linux", reason="the releases are for Linux")
@pytest.mark.parametrize("is_genuine", [True, False])
def test_it_installs_what_is_missing_if_the_checksum_holds(tmp_path, is_genuine):
    (path := tmp_path / "path").mkdir()
    for name in NEEDED:
        (path / name).symlink_to(shutil.which(name))
    (path / "kustomize").symlink_to(shutil.which("true"))
    with tarfile.open(archive := tmp_path / "release.tar.gz", "w:gz") as release:
        for member in ("linux-amd64/helm", "linux-arm64/helm", "kustomize", "helmfile"):
            release.add(__file__, member)
    (path / "curl").write_text(f'#!{path}/bash\ncp {archive} "${{@: -2:1}}"\n')
    (path / "curl").chmod(0o755)
    script = CHECKSUM.sub(hashlib.sha256(archive.read_bytes()).hexdigest(), SCRIPT) if is_genuine else SCRIPT
    command = [path / "bash", "-c", script, "install", tmp_path / "programs"]
    done = subprocess.run(command, env={"PATH": str(path)}, capture_output=True, text=True)
    installed = sorted(each.name for each in tmp_path.glob("programs/*"))
    assert (done.returncode, installed) == ((0, ["helm", "helmfile"]) if is_genuine else (1, []))
    assert ("brew install helmfile" in done.stderr) != is_genuine
