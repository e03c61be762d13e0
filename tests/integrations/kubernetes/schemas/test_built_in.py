import json
import subprocess
import sys

import pytest

from mergeops.integrations.kubernetes.rules.validation.constraints import CONSTRAINTS
from mergeops.integrations.kubernetes.schemas import built_in


@pytest.mark.parametrize("minor", [25, built_in.minor_versions()[-1]])
def test_every_kind_is_found_by_its_api(minor):
    kinds = built_in.api_versions_by_kind(minor)
    assert kinds["HorizontalPodAutoscaler"][0] == "autoscaling/v2"
    assert [
        (api, kind) for kind, apis in kinds.items() for api in apis if not built_in.name_of_kind(minor, api, kind)
    ] == []


def test_every_constraint_is_for_a_definition_that_exists():
    names = json.loads(built_in._definitions(built_in.minor_versions()[-1]))["$defs"]
    assert CONSTRAINTS.keys() <= {".".join(name.split(".")[-3::2]) for name in names}


def test_neither_the_package_nor_a_validator_is_imported():
    script = (
        "import sys; from mergeops.integrations.kubernetes.rules.validation.objects import built_in;"
        "assert built_in.name_of_kind(34, 'v1', 'Pod');"
        "assert not {'kubernetes_validate', 'jsonschema', 'httpx2'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
