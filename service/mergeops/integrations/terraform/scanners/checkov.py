"""Starts checkov, and reads its JSON."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from mergeops.apps.render import sandbox
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath
from mergeops.integrations.terraform.scanners.scanner import FailedCheck, Report, TerraformScanner

ARGUMENTS = (
    *("--directory", ".", "--framework", "terraform", "--output", "json", "--compact", "--soft-fail"),
    *("--skip-download", "--skip-results-upload", "--download-external-modules", "false"),
    # These are about a module's `source`, which the copies replace.
    *("--skip-check", "CKV_TF_1,CKV_TF_2"),
)
# A confined program has no shared memory for a pool of processes.
VARIABLES = {"CHECKOV_PARALLELIZATION_TYPE": "none", "CKV_SKIP_PACKAGE_UPDATE_CHECK": "true", "LC_ALL": "C.UTF-8"}
# Checks that do not name the argument at fault, and mergeops' own rules for the same risk.
SAME_RISKS = {
    "access/iam-wildcard": "CKV_AWS_1 CKV_AWS_49 CKV_AWS_62 CKV_AWS_63 CKV_AWS_107 CKV_AWS_108 CKV_AWS_109 CKV_AWS_110 "
    "CKV_AWS_111 CKV_AWS_286 CKV_AWS_287 CKV_AWS_288 CKV_AWS_289 CKV_AWS_290 CKV_AWS_355 CKV_AWS_356 CKV2_AWS_40",
    "access/any-principal": "CKV_AWS_32 CKV_AWS_33 CKV_AWS_60 CKV_AWS_168 CKV_AWS_169 CKV_AWS_283",
    "access/admin-role": "CKV_AWS_274 CKV2_AWS_56 CKV_GCP_49 CKV_GCP_117",
    "access/oidc-trust": "CKV_AWS_358 CKV_AWS_393 CKV_GCP_118 CKV_GCP_125 CKV_AZURE_249",
    "access/rbac-wildcard": "CKV_K8S_49",
    "exposure/open-port": "CKV_AWS_24 CKV_AWS_25 CKV_AWS_260 CKV_AWS_277 CKV_AWS_231 CKV_AWS_232 CKV_GCP_2 CKV_GCP_3 "
    "CKV_GCP_88 CKV_GCP_106 CKV2_GCP_12 CKV_AZURE_9 CKV_AZURE_10 CKV_AZURE_160",
    "exposure/public-bucket": "CKV_AWS_20 CKV_AWS_57 CKV_AWS_70 CKV_AWS_283 CKV_GCP_28 CKV_AZURE_34",
    "exposure/public-cluster": "CKV_AWS_38 CKV_AWS_39",
    "exposure/public-data": "CKV_GCP_15",
    "pods/privileged": "CKV_K8S_16 CKV_AWS_210 CKV_AWS_334",
    "secrets/clear-text": "CKV_AWS_41 CKV_AWS_45 CKV_AWS_46",
}


class _Outcome(BaseModel):
    evaluated_keys: list[Any] | None = None


class _Check(BaseModel):
    check_id: str
    check_name: str
    check_result: _Outcome
    resource: str
    file_path: str
    file_line_range: tuple[int, int]


class _Results(BaseModel):
    failed_checks: list[_Check]
    parsing_errors: list[str]


class _Summary(BaseModel):
    checkov_version: str


class _Output(BaseModel):
    results: _Results
    summary: _Summary


class _EmptyOutput(_Summary):
    """What checkov prints when no check applies to any file."""

    failed: int = Field(le=0)
    parsing_errors: int = Field(le=0)


class Checkov(TerraformScanner):
    name = "checkov"

    def scan(self, files: Mapping[str, bytes]) -> Report:
        command = [str(self.settings.program or self.name), *ARGUMENTS]
        seconds = self.settings.timeout_seconds
        text = sandbox.run(
            command, files, variables=VARIABLES, seconds=seconds, needs_confinement=True, is_lasting=False
        )
        try:
            output = TypeAdapter[_Output | _EmptyOutput](_Output | _EmptyOutput).validate_json(text)
        except ValidationError:
            raise InputError("Its output is not the JSON that checkov 3 prints.") from None
        if isinstance(output, _EmptyOutput):
            return Report([], [], output.checkov_version)
        # These paths are absolute, and the others start at the scanned folder.
        unreadable = [name for path in output.results.parsing_errors for name in files if path.endswith(f"/{name}")]
        return Report(
            list(map(_failed_check, output.results.failed_checks)), unreadable, output.summary.checkov_version
        )


def _failed_check(check: _Check) -> FailedCheck:
    first, last = check.file_line_range
    return FailedCheck(
        id=check.check_id,
        title=check.check_name,
        address=check.resource,
        file=check.file_path.removeprefix("/"),
        lines=range(first, last + 1),
        fields=[_field(key) for key in check.check_result.evaluated_keys or () if isinstance(key, str)],
        same_as=[rule for rule, ids in SAME_RISKS.items() if check.check_id in ids.split()],
    )


def _field(key: str) -> FieldPath:
    """From a path such as `ingress/[0]/cidr_blocks`."""
    return tuple(int(step[1:-1]) if re.fullmatch(r"\[\d{1,9}\]", step) else step for step in key.split("/"))
