"""A real OCI registry on loopback: Debian's `docker-registry`."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

import httpx2
import pytest

from tests.samples import packaged

FLUX_LAYER = "application/vnd.cncf.flux.content.v1.tar+gzip"
USER, PASSWORD = "robot", "registry-password-1"
# The registry takes only bcrypt.
PASSWORD_HASH = "$2b$04$RIwyWT5sroP0/GxIg8smku9ZXyiOxseuy7gCiEXQrE6Mc2QNj4lHS"


class RealRegistry:
    def __init__(self, folder, *, needs_login=False):
        self._folder, self._login = folder, (USER, PASSWORD) if needs_login else None

    def __enter__(self):
        if not shutil.which("docker-registry"):
            pytest.skip("needs Debian's docker-registry")
        config = {"version": "0.1", "storage": {"inmemory": {}}, "http": {"addr": "127.0.0.1:0"}}
        if self._login:
            (self._folder / "htpasswd").write_text(f"{USER}:{PASSWORD_HASH}\n")
            config["auth"] = {"htpasswd": {"realm": "tests", "path": str(self._folder / "htpasswd")}}
        (self._folder / "config.yml").write_text(json.dumps(config))
        log = self._folder / "log"
        with log.open("w") as output:
            command = ["docker-registry", "serve", self._folder / "config.yml"]
            self._process = subprocess.Popen(command, stdout=output, stderr=output)
        while not (found := re.search(r"listening on (127\.0\.0\.1:\d+)", log.read_text())):
            assert self._process.poll() is None, log.read_text()
            time.sleep(0.02)
        self.host = found[1]
        return self

    def __exit__(self, *exc_info):
        self._process.kill()
        self._process.wait()

    def push_chart(self, files, path="charts"):
        """With the real `helm push`. It is then at `oci://HOST/PATH/NAME`."""
        with tempfile.TemporaryDirectory() as scratch:
            archive = Path(scratch) / "chart.tgz"
            archive.write_bytes(packaged(files, Path(scratch) / "source"))
            login = ["--username", USER, "--password", PASSWORD] if self._login else []
            command = ["helm", "push", archive, f"oci://{self.host}/{path}", "--plain-http", *login]
            subprocess.run(command, check=True, capture_output=True)

    def push_artifact(self, name, tag, files, media_type=FLUX_LAYER):
        """As `flux push artifact` does. Gives the digest of its manifest."""
        with httpx2.Client(base_url=f"http://{self.host}/v2/{name}", auth=self._login) as client:

            def upload(content, kind):
                digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
                location = client.post("/blobs/uploads/").headers["location"]
                client.put(f"{location}&digest={digest}", content=content).raise_for_status()
                return {"mediaType": kind, "digest": digest, "size": len(content)}

            kind = "application/vnd.oci.image.manifest.v1+json"
            config = upload(b"{}", "application/vnd.cncf.flux.config.v1+json")
            layers = [upload(tarball(files), media_type)]
            manifest = {"schemaVersion": 2, "mediaType": kind, "config": config, "layers": layers}
            pushed = client.put(f"/manifests/{tag}", content=json.dumps(manifest), headers={"Content-Type": kind})
            return pushed.raise_for_status().headers["docker-content-digest"]


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
