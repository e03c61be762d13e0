"""Revisions as Helm stores them. The lab's tests read those that Helm itself wrote."""

import gzip
import json
from base64 import b64encode

from tests.fakes.kubernetes import manifest


def revision(number=1, status="deployed", *, name="web", namespace="shop", text="", values=None, **parts):
    templates = [
        {"name": f"templates/{path}", "data": b64encode(each.encode()).decode()}
        for path, each in parts.get("templates", {}).items()
    ]
    release = {
        "info": {
            "last_deployed": f"2025-03-01T12:{number:02}:00.123456789+01:00",
            "description": parts.get("description", "Upgrade complete"),
            "notes": parts.get("notes", ""),
        },
        "chart": {
            "metadata": {"name": "site", "version": f"1.{number}.0", "appVersion": "7.2"},
            "values": parts.get("defaults"),
            "templates": templates,
        },
        "config": values,
        "manifest": text,
        "hooks": [
            {
                "name": "migrate",
                "kind": "Job",
                "events": ["pre-upgrade"],
                "last_run": {"phase": "Failed"},
                "manifest": each,
            }
            for each in parts.get("hooks", ())
        ],
    }
    labels = {"owner": "helm", "name": name, "version": str(number), "status": status}
    data = {"release": b64encode(b64encode(gzip.compress(json.dumps(release).encode()))).decode()}
    return manifest("Secret", f"sh.helm.release.v1.{name}.v{number}", namespace, metadata={"labels": labels}, data=data)
