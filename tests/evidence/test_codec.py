"""What is written is what is read, and malformed tables get an error with their place."""

import json

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import strategies
from verify.certifier import Instance, Recurrence, Sequence, root
from verify.engine import library
from verify.evidence import Archive, BadEvidence, statement_record
from verify.evidence.instances import kinds, read_instance, write_value
from verify.evidence.tables import OPS, SORTS, TableReader, TableWriter
from verify.evidence.wording import require_faithful_text
from verify.kernel import RULES
from verify.terms import REAL, Goal, Map, Operator, Space, Subset
from verify.terms.build import member, norm, sequence, variable

H = Space("H")
a, k, x = variable("a"), variable("k"), variable("x", H)

# Format 1 was released with these names. They must stay readable, whatever the code calls them.
RELEASED_OPS = """
variable number pi zero identity named add sub neg mul div pow elementary max min inner norm tuple apply
adjoint compose column lambda gradient jacobian infimum integral at sum limit expectation indicator conditional class
version whole segment ball image le lt ge gt eq ne member subset differentiable_at integrable natural converges has_mean
measurable has defined and or not implies forall exists"""
RELEASED_VALUES = {
    "instance": "dimensions values definitions outcomes",
    "function": "profiles mixing",
    "profile": "first bends amplitude wave",
    "region": "boxes",
    "sequence": "start rule",
    "recurrence": "index offset value",
}


def stored(tables, content):
    record = json.loads(json.dumps({"sorts": tables.sorts, "terms": tables.terms, "content": content}))
    return record["content"], TableReader(record, 10**6)


def instance_again(instance):
    tables = TableWriter()
    return read_instance(*stored(tables, write_value(instance, tables)))


def test_released_names_stay():
    assert set(RELEASED_OPS.split()) <= OPS.keys()
    assert {"operator", "map", "family", "subset", "formula"} <= SORTS.keys()
    for kind, names in RELEASED_VALUES.items():
        assert set(names.split()) <= kinds()[kind].__dataclass_fields__.keys()


def test_every_statement_of_the_library_comes_back():
    for lemma in library():
        record = statement_record(lemma)
        again = Archive({record.key: json.loads(record.text)}).statement(record.key)
        require_faithful_text(again)
        assert [*map(again.goal, [*again.steps, None])] == [*map(lemma.goal, [*lemma.steps, None])]


def test_every_rule_comes_back():
    for goal in [rule.statement for rule in RULES.values() if rule.statement]:
        tables = TableWriter()
        content, reader = stored(tables, tables.goal(goal))
        assert reader.goal(content) == goal


EVERY_SORT = Goal(
    (member(x, variable("D", Subset(H))),),
    norm(variable("A", Operator(H, H))(variable("F", Map(H, H))(x)))
    <= variable("f", Map(H, REAL))(sequence("s", H)(k)),
)


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(strategies.instances(EVERY_SORT))
def test_random_instances_come_back(instance):
    assert instance_again(instance) == instance


def test_roots_recurrences_definitions_and_outcomes_come_back():
    s = sequence("s")
    values = {a: (root(fmpq(8)) - root(fmpq(1, 3)) + 1,), s: Sequence(((fmpq(-1, 7),),), Recurrence(k, 1, s(k) / 2))}
    instance = Instance({H: 2}, values, {variable("b"): a**2}, outcomes=3)
    assert instance_again(instance) == instance


def read(value):
    tables = TableReader({"sorts": [["euclidean", 1]], "terms": [["variable", "a", 0]]}, 10)
    return read_instance(
        {"instance": {"dimensions": {"pairs": []}, "values": {"pairs": [[{"term": 0}, value]]}}}, tables
    )


def test_roots_that_cancel_are_zero():
    assert read([{"roots": [["8", "1"], ["2", "-2"]]}]).values == {a: (0,)}


@pytest.mark.parametrize(
    "value",
    [[1.5], [1], [True], ["1/0"], ["1e9"], [{"roots": [["-1", "1"]]}], {"counterexample": {}}, {"region": {}},
     {"region": {"boxes": [[["0"]]]}}, {"region": {"boxes": [], "open": True}}],
)  # fmt: skip
def test_a_malformed_value_is_refused(value):
    with pytest.raises(BadEvidence, match="values"):
        read(value)


A = ["variable", "a", 0]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ([["neg", 0]], r"terms\[0\]: 0 is not the number of an earlier row"),
        ([A, ["neg", -1]], r"terms\[1\]: -1 is not"),
        ([A, ["neg", False]], "False is not"),
        ([A, ["and", 0]], r"terms\[1\]: cannot form a conjunction"),
        ([["cosine", 0]], "not a construct"),
        ([A, ["has", "magic", 0]], "not a property"),
        ([A, ["has", "convex set", 0]], "not the arguments of the property"),
        ([A, ["lambda", 0, 0], ["has", "smooth", 1, 0]], "not the arguments"),
        ([A, ["lambda", 0, 0], ["has", "coercive", 1, 0]], "not the arguments"),
        ([A, ["lambda", 0, 0], ["has", "smooth", 1, 0, 0]], "does not apply"),
        ([A, ["elementary", "gamma", 0]], "unknown function"),
        ([["number", "9" * 60_000]], "more than 50,000 digits"),
        ([["number", 0.5]], "expected text"),
        ([["variable", "a" * 999, 0]], "longer than"),
        ([A, *(["neg", n] for n in range(5000))], r"terms\[1000\]: a term is nested more than 1,000 deep"),
        ([A, *(["add", n, n] for n in range(200))], r"terms\[19\]: a term has more than 1,000,000 symbols"),
    ],
)
def test_a_malformed_term_is_refused_with_its_place(terms, cause):
    with pytest.raises(BadEvidence, match=cause):
        TableReader({"sorts": [["euclidean", 1]], "terms": terms}, 10**6)


@pytest.mark.parametrize(
    "row", [["space", "ℝ^3", 1], ["space", "ℝ^n", 1], ["space", "H", 0], ["euclidean", 10**9], ["map", 0, 0], []]
)
def test_a_space_cannot_hide_its_dimension(row):
    with pytest.raises(BadEvidence, match=r"sorts\[0\]"):
        TableReader({"sorts": [row], "terms": []}, 10)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from([*OPS, 0, 0, 1, 2, None, "1/2", [], {}]), max_size=3), max_size=3))
def test_any_table_is_read_or_refused(rows):
    try:
        tables = TableReader({"sorts": [["euclidean", 1]], "terms": [A, *rows]}, 100)
    except BadEvidence as error:
        assert str(error).startswith("terms[")
    else:
        assert tables.term(len(rows)).op is OPS[[A, *rows][-1][0]]
