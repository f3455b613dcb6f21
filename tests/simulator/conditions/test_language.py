"""The language on its own, held against Python's reading of the same text."""

import itertools
import math
import re
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.core.conditions.evaluate import FALSE, TRUE, UNKNOWN, evaluate
from simulator.core.conditions.kinds import checked
from simulator.core.conditions.parser import MAX_DEPTH, MAX_LENGTH, parse
from simulator.core.conditions.tokens import ConditionError
from simulator.core.conditions.tree import names_in

NAN = math.nan


def value(text, **values):
    checked(parse(text), {})
    return evaluate(parse(text), values, lambda text: float(len(text)))


def joined(parts, signs):
    steps = st.lists(st.tuples(st.sampled_from(signs), parts), min_size=1, max_size=2)
    return st.builds(lambda first, rest: " ".join([first, *itertools.chain(*rest)]), parts, steps)


numbers = st.recursive(
    st.sampled_from(["a", "b", "c", "0", "1", "2.5", ".5", "1e1"]),
    lambda inner: st.one_of(
        joined(inner, "+-*"),
        *(inner.map(form.format) for form in ("({})", "-{}", "abs({})", "{} / 4")),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
    ),
    max_leaves=5,
)
conditions = st.recursive(
    joined(numbers, ["<", "<=", ">", ">=", "==", "!="])
    | st.builds("{} {} [{}, {}]".format, numbers, st.sampled_from(["in", "not in"]), numbers, numbers),
    lambda inner: st.one_of(
        joined(inner, ["and", "or"]),
        inner.map("not {}".format),
        inner.map("({})".format),
        st.builds("({}) + ({}) == 1".format, inner, inner),
    ),
    max_leaves=4,
)
GRID = np.array(list(itertools.product([-2.0, 0.0, 1.0, 2.5], repeat=3)))


@settings(max_examples=150)
@given(conditions)
def test_known_values_give_what_python_gives(text):
    code = compile(text, "condition", "eval")
    expected = [bool(eval(code, dict(zip("abc", row, strict=True)))) for row in GRID.tolist()]
    found = value(text, **dict(zip("abc", GRID.T, strict=True)))
    assert np.broadcast_to(found, len(GRID)).tolist() == [TRUE if each else FALSE for each in expected]


@settings(max_examples=60)
@given(conditions)
def test_an_answer_given_without_a_value_holds_whatever_that_value_is(text):
    a, b, c = GRID.T
    without, known = value(text, a=NAN, b=b, c=c), value(text, a=a, b=b, c=c)
    assert ((without == UNKNOWN) | (without == known)).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"x {sign} 1", UNKNOWN) for sign in ("<", "<=", ">", ">=", "==", "!=")),
        ("not x > 1", UNKNOWN),
        ("x not in [1, 2]", UNKNOWN),
        ("x > 1 or x <= 1", UNKNOWN),
        ("x > 1 or one == 1", TRUE),
        ("x > 1 and one == 2", FALSE),
        ("not (x > 1 or one == 2)", UNKNOWN),
        ("max(x, one) >= 1", UNKNOWN),
        ("(x > 1) + (one == 1) >= 1", UNKNOWN),
        ("one / 0 > 1", UNKNOWN),
        ("log(0) < 1 or sqrt(-1) < 1", UNKNOWN),
        ("not x", UNKNOWN),
        ("known(x)", FALSE),
        ("NOT known(x) AND one", TRUE),
    ],
)
def test_a_value_that_is_not_known(text, expected):
    assert value(text, x=NAN, one=1.0) == expected


GRAMMAR = "and or not in ( ) ( ) [ ] , + - * / < <= == != 1 2.5 1e308 0 x odds home weekday n names abs( min( known("
ODDITIES = "true 'home' \"E0\" `a` ` ' \\ . : = ** % { } ; # \n \0 é ٣ ² 2015/16"
PYTHON = "__import__( 'os' .system( lambda exec( open( for if else x.__class__ := f'{x}' 0x1f 1_0 1j"
PIECES = f"{GRAMMAR} {ODDITIES} {PYTHON}".split(" ")
PARAMS = {"n": 2, "names": ["E0", "E1"]}


def outcome(text):
    """Every stage that a condition goes through. Only ConditionError may come out."""
    try:
        tree = parse(text)
        checked(tree, PARAMS)
        values = {each.name: np.array([0, 1, NAN]) for each in names_in(tree)} | PARAMS
        return set(np.ravel(evaluate(tree, values, lambda text: 1.0)).tolist())
    except ConditionError as error:
        assert 0 <= error.at <= len(text) and str(error)
        return None


@pytest.fixture(scope="module")
def events():
    """What the interpreter reports while `listening`: compiling, running code, importing, opening files."""
    heard = {"listening": False, "events": []}
    sys.addaudithook(lambda event, _: heard["listening"] and heard["events"].append(event))
    return heard


def test_no_text_runs_code_or_ends_in_another_error(events):
    random, accepted = np.random.default_rng(0), 0
    seeds = ["not x > 1 and ( odds in [ 1 , n ] or min( x , 2.5 ) * - n <= 1 < x )", "league in names or known( x )"]
    outcome(seeds[0])  # NumPy imports a little on first use
    for trial in range(6000):
        pieces = seeds[trial % 2].split() if trial % 3 else []
        for _ in range(random.integers(1, 3 if pieces else 12)):
            at = random.integers(len(pieces) + 1)
            pieces[at : at + random.integers(2)] = [PIECES[random.integers(len(PIECES))]]
        text = " ".join(pieces) if trial % 5 else "".join(pieces)
        events["listening"] = True
        try:
            found = outcome(text)
        finally:
            events["listening"] = False
        assert found is None or found <= {FALSE, UNKNOWN, TRUE}
        accepted += found is not None
    assert events["events"] == [] and accepted > 100


@settings(max_examples=200)
@given(st.text(max_size=30))
def test_any_characters(text):
    assert (outcome(text) or set()) <= {FALSE, UNKNOWN, TRUE}


@pytest.mark.parametrize("form", ["({})", "not {}", "0 < ({}) < 2", "({}) in [1, 2, 3]", "x or x and 1 < 1 + 2 * ({})"])
def test_the_work_is_in_step_with_the_length_up_to_the_limit_of_depth(form, monkeypatch):
    from simulator.core.conditions import evaluate as evaluating
    from simulator.core.conditions import kinds

    text, visits = "x > 1", []
    for _ in range(MAX_DEPTH):
        text = form.format(text)
    for walker, name in ((evaluating._Evaluator, "_value"), (kinds._Checker, "_kind")):
        plain = getattr(walker, name)
        monkeypatch.setattr(walker, name, lambda self, node, plain=plain: visits.append(node) or plain(self, node))
    assert outcome(text) and len(visits) <= 2 * len(text)
    with pytest.raises(ConditionError, match="more than 20 levels"):
        parse(form.format(text))


def test_the_limit_of_length():
    longest = ("x>" + "1+" * MAX_LENGTH)[: MAX_LENGTH - 1]
    assert outcome(longest) == {FALSE, UNKNOWN}
    with pytest.raises(ConditionError, match="limit of 2,000 characters"):
        parse(longest * 1000)


@pytest.mark.parametrize(
    ("before", "rest", "message"),
    [
        ("odds ", "= 2", "Write =="),
        ("odds ", "=> 2", "Write >="),
        ("odds ", "<> 2", "Write !="),
        ("odds > 2 ", "&& x > 1", "Write `and`"),
        ("edge > 5", "%", "0.05 for 5%"),
        ("odds > 1", ",5", "decimals with a point"),
        ("season >= ", "2015/16", "Write 2015"),
        ("selection == ", "“home”", "plain quotes"),
        ("selection == ", '"home', "never closed"),
        ("selection == ", "home", 'in quotes, as in "home"'),
        ("selection == ", "draw", 'in quotes, as in "draw"'),
        ('selection == "home" or ', '"away"', "not true or false"),
        ("x == 2 or ", "3", "not true or false"),
        ("", "odds", "not true or false"),
        ("weekday == ", "5", '"saturday"'),
        ("season == ", '"2015"', "without quotes"),
        ("", 'league < "E1"', "no order"),
        ("1 + ", "league > 2", "a number is needed"),
        ("", "mx(x, 1) > 2", "Did you mean 'max'"),
        ("", "abs(x, 1) > 2", "one value"),
        ("(odds > 2", "", "`)` is needed"),
        ("odds > 2 ", "x < 1", "`and`, `or` or a comparison"),
        ("x > ", "1e999", "too large"),
        ("league == ", "names", "can only follow `in`"),
    ],
)
def test_a_mistake_is_pointed_at(before, rest, message):
    with pytest.raises(ConditionError, match=re.escape(message)) as caught:
        checked(parse(before + rest), PARAMS)
    assert caught.value.at == len(before)
