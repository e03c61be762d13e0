import pytest
from hypothesis import given
from hypothesis import strategies as st

from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.matchers import Matcher, matchers_from, parse_matcher

BROAD = r"""
    .* .+ (?s).* (?s:.+) [a-zA-Z].* \w+ \S* ^.*$ (.*) .*|api api| (api)? (api)* (api){0} (api){0,3}.* a.* ap.* .*e.*
    [^x]+ [api]+ []api].* [[:alpha:]api]* \p{Latin}+ \pL+ \x41.* (?P<api>.*) .{1,999} a.*|b.* api?.* api(?i)*.*
    (api|.)+ \Qa\E.* [\]api].* ....
"""
NARROW = r"api api-.* .*api.* db|mq (api|web)-\d+ (?i)api.+ 5.. [ab]pi-.* a\.b.* (api)+ ^api$"


def test_a_regular_expression_narrows_only_if_it_spells_something_out():
    assert [each for each in BROAD.split() if Matcher("a", "=~", each).narrows] == []
    assert [each for each in NARROW.split() if not Matcher("a", "=~", each).narrows] == []


def test_a_negative_or_empty_matcher_never_narrows():
    written = ["", "=", '=""', "=~", "!=", '!= ""', "!=api", "!~api-.*", "!~.*"]
    assert [each for each in written if matchers_from({"a": each})[0].narrows] == []


@given(st.lists(st.sampled_from([*"ab.|*?+()[]^$\\", "(?:", "(?i)", "{0}", "{2}", "abc", r"\w"]), max_size=9))
def test_what_narrows_never_matches_a_value_that_shares_no_character_with_it(parts):
    try:
        matcher = Matcher("a", "=~", "".join(parts))
    except InputError:
        return
    assert not matcher.narrows or not any(matcher.accepts("z" * length) for length in range(8))


@given(st.sampled_from(["=", "!="]), st.text('an"\\\n ,={}~é'))
def test_a_matcher_is_read_back_as_it_is_written(operator, value):
    assert parse_matcher(str(Matcher("a", operator, value))) == Matcher("a", operator, value)


def test_an_unclosed_quote_is_named():
    with pytest.raises(InputError, match="is not a matcher"):
        matchers_from({"pod": '=~"api'})
