"""Mistakes made in the objects of real repositories, judged by the real API server and by mergeops.

With the lab up: CLONES=… tests/lab/in.sh .venv/bin/pytest -s tests/lab/benchmark_validity.py
"""

from collections import defaultdict
from random import Random

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import is_object
from mergeops.core.errors import MergeopsError
from mergeops.integrations.kubernetes.schemas import built_in
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.__main__ import WITH_MANIFESTS
from tests.benchmarks.needs import Needs
from tests.lab.test_validity import MUTATIONS, SEED, server  # noqa: F401
from tests.lab.validity import compare, reasons_invalid

MAX_OF_A_KIND = 60


def written_objects(clone):
    """Those in plain manifests, without their namespace. CRDs are left out, since programs write them."""
    snapshot = Snapshot.local(clone, Redactor())
    for _, content in snapshot.scan(
        [file for path, file in snapshot.files.items() if path.endswith((".yaml", ".yml"))]
    ):
        text = decode(content)
        if "apiVersion:" not in text or "CustomResourceDefinition" in text:
            continue
        try:
            documents = load(text)
        except MergeopsError:
            continue
        for body in documents:
            if is_object(body) and isinstance(metadata := body.get("metadata"), dict):
                yield body | {"metadata": {key: value for key, value in metadata.items() if key != "namespace"}}


def test_mutations_of_real_objects(server, tmp_path):  # noqa: F811
    by_kind = defaultdict(dict)
    for clone in map(Needs(tmp_path).clone, WITH_MANIFESTS):
        for body in written_objects(clone):
            if body["apiVersion"].rpartition("/")[0] in built_in.PACKAGES:
                by_kind[body["kind"]][str(body["metadata"].get("name"))] = body
    random = Random(SEED)
    sample = [
        each for kind in by_kind.values() for each in random.sample([*kind.values()], min(len(kind), MAX_OF_A_KIND))
    ]
    valid = [each for each in sample if not server.refusal_of(each)]
    wrongly_invalid = [reasons for each in valid if (reasons := reasons_invalid(each, server))]

    outcomes, differences = compare(server, valid, SEED, MUTATIONS)

    print(f"\n{len(valid)} objects of {len({each['kind'] for each in valid})} kinds: {dict(outcomes)}")
    print(*differences, sep="\n")
    assert wrongly_invalid == []
    assert outcomes["false alarm"] == 0
    assert outcomes["found"] >= 0.95 * (outcomes["found"] + outcomes["missed"])
