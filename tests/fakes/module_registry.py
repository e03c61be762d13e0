"""A Terraform module registry on loopback, written from the description of its protocol."""

import re

from tests.fakes.server import FakeServer, Response

PATH = re.compile(r"/api/modules/(\w+/\w+/\w+)/(?:versions|([^/]+)/download)")


class ModuleRegistry(FakeServer):
    def __init__(self):
        super().__init__()
        self.host = self.url.removeprefix("http://")
        self.modules = {}
        """By name and version, the address that each is downloaded from."""
        self.files = {}
        """What else it serves, by path."""
        self.answers_in_body = False
        """As OpenTofu's registry does. Terraform's answers in a header."""

    def respond(self, request):
        if request.path == "/.well-known/terraform.json":
            return Response.json(200, {"modules.v1": "/api/modules/"})
        if request.path in self.files:
            return Response(200, self.files[request.path])
        name, version = found.groups() if (found := PATH.fullmatch(request.path)) else (None, None)
        if name not in self.modules:
            return Response(404)
        if not version:
            return Response.json(200, {"modules": [{"versions": [{"version": each} for each in self.modules[name]]}]})
        location = self.modules[name][version]
        if self.answers_in_body:
            return Response.json(200, {"location": location})
        return Response(204, b"", {"X-Terraform-Get": location})
