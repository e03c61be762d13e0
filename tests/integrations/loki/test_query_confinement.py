import pytest

from mergeops.core.errors import InputError
from mergeops.integrations.loki import logql
from mergeops.integrations.tempo import traceql

STREAMS = 'namespace=~"a|b-c"'
SPANS = 'resource.ns =~ "^(?:a|b-c)$"'


def logs(query):
    return logql.confine(query, "namespace", ["a", "b-c"]).replace(STREAMS, "IN")


def traces(query):
    return traceql.confine(query, "ns", ["a", "b-c"]).replace(SPANS, "IN")


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("{}", "{IN}"),
        ('{x="{"} |= "\\"{" |~ `\\`', '{IN, x="{"} |= "\\"{" |~ `\\`'),
        ('rate({x="1"}[24h] offset 30d)/rate({y="2"}[5m])', 'rate({IN, x="1"}[24h] offset 30d)/rate({IN, y="2"}[5m])'),
        ('# "\r\n{x="#"}/* " */|= "//" // "\r\n', '{IN, x="#"} |= "//"'),
        ('{x="1"} | json | namespace="other" | offset > 5', '{IN, x="1"} | json | namespace="other" | offset > 5'),
    ],
)
def test_every_stream_selector_is_confined(query, sent):
    assert logs(query) == sent


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("{}", "{ IN }"),
        ("{.a||true}>>{}", "{ IN && (.a||true ) }>>{ IN }"),
        ('{span."a}" = "}"} /* { */', '{ IN && (span."a}" = "}" ) }'),
        ("{.a`}{`}", "{ IN && (.a `}{` ) }"),
        ("({} | count() > 1) && ({} | by(.a))", "({ IN } | count() > 1) && ({ IN } | by(.a))"),
        ("{span.parent.id=1} with (most_recent=true)", "{ IN && (span.parent.id=1 ) } with (most_recent=true)"),
    ],
)
def test_every_span_set_is_confined(query, sent):
    assert traces(query) == sent


@pytest.mark.parametrize(
    ("confine", "query", "reason"),
    [
        (logs, " # nothing", "it is empty"),
        (logs, '{x="1}', "never closed"),
        (logs, '{x="1"} /* {', "never closed"),
        (logs, "{x='1'}", "double quotes"),
        (logs, '{x="1"', "a } is missing"),
        (logs, 'rate({x="1"}[24h1s])', "at most 24h"),
        (logs, 'rate({x="1"}[5m] OFFSET 31d)', "at most 30 days"),
        (logs, 'rate({x="1"}[5m] offset -1h)', "not a duration"),
        (logs, '{x="1"} | LINE_FORMAT "{{ b64enc __line__ }}"', "could not be redacted"),
        (logs, "{" + " " * 3999 + "}", "at most 4,000"),
        (traces, "{ false ) || ( true }", "closes nothing"),
        (traces, "select(name)", "Start each pipeline"),
        (traces, "({} | count() > 0) || (by(name))", "Start each pipeline"),
        (traces, "({}) || (1 = 1)", "Start each pipeline"),
        (traces, "{} | select(rootName)", "may be outside"),
        (traces, "{} | rate() by (trace: rootService)", "may be outside"),
        (traces, '{ parent.span.a = "b" }', "may be outside"),
        (traces, "{} | compare({})", "may be outside"),
    ],
)
def test_what_cannot_be_confined_or_bounded_is_refused(confine, query, reason):
    with pytest.raises(InputError, match=reason):
        confine(query)


@pytest.mark.parametrize("language", [logql, traceql])
def test_no_namespaces_is_not_all_of_them(language):
    assert language.confine("{}", "ns", None) == "{}"
    with pytest.raises(InputError, match="No namespace"):
        language.confine("{}", "ns", [])
