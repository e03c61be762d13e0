import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest

ONE, TWO, THREE = (f"generators: [{', '.join(['{clusters: {}}'] * count)}]" for count in (1, 2, 3))


@pytest.mark.parametrize(
    ("generator", "field"),
    [
        (f"merge: {{mergeKeys: [name], {ONE}}}", "merge"),
        (f"merge: {{{TWO}}}", "merge"),
        (f"merge: {{mergeKeys: [name], {THREE}}}", None),
        (f"matrix: {{{THREE}}}", "matrix"),
        (f"matrix: {{{TWO}}}", None),
        (f"matrix: {{generators: [{{clusters: {{}}}}, {{matrix: {{{ONE}}}}}]}}", "matrix.generators.1.matrix"),
    ],
)
def test_a_generator_needs_the_right_number_of_parts(generator, field):
    found = judge(None, manifest("ApplicationSet", f"spec: {{generators: [{{{generator}}}]}}"))
    assert found == ([f"argocd/generator high spec.generators.0.{field}"] if field else [])
