import pytest

from mergeops.remote.errors import FetchError


def test_an_artifact_by_tag_digest_or_range(registry, fetcher):
    digests = {tag: registry.push_artifact("by/any", tag, {"./a.yaml": tag}) for tag in ("1.0.0", "1.1.0", "latest")}
    reference = f"oci://{registry.host}/by/any"
    assert fetcher.artifact(reference) == {"a.yaml": b"latest"}
    for version, found in {"1.0.0": b"1.0.0", "1.x": b"1.1.0", "<1.1": b"1.0.0", digests["1.0.0"]: b"1.0.0"}.items():
        assert fetcher.artifact(reference, version) == {"a.yaml": found}
    with pytest.raises(FetchError, match=r"no version \^2; its newest are 1.1.0, 1.0.0"):
        fetcher.artifact(reference, "^2")
    with pytest.raises(FetchError, match="no layer of the type text/plain"):
        fetcher.artifact(reference, "latest", "text/plain")
