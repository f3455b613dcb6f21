import json

import jsonschema
import pytest
import yaml

from simulator import SimulatorError
from simulator.plugin.registry import Registry
from simulator.runs.backtest import written_out
from simulator.scenario.bundled import bundled
from simulator.scenario.raw import RawScenario
from simulator.scenario.schema import json_schema
from simulator.scenario.yaml_text import parse

MODEL = "models:\n  m: {type: tsk}\n"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **changes):
        (tmp_path / "s.yaml").write_text(text, encoding=encoding)
        draft = RawScenario.of(tmp_path / "s.yaml", changes=changes)
        return draft.scenario(draft.registry())

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a scenario"),
        ("name: x", "needs `models` or `strategies`"),
        ("modles: {}", "line 1: modles: unknown key 'modles'. Did you mean 'models'"),
        (MODEL + "betting:\n  bankrol: 5", "line 4: betting.bankrol: .*Did you mean 'bankroll'"),
        ("models:\n  m:\n    type: tsk\n    ordr: 1", "line 4: models.m.ordr: .*Did you mean 'order'"),
        ("models:\n  m:\n    type: tsk\n    order: 5", "line 4: models.m.order: this should be 0 or 1, not 5"),
        ("models:\n  m: {type: epsilon-svm}", "line 2: .*unknown model 'epsilon-svm'. Did you mean 'epsilon-svr'"),
        ("models:\n  m: {C: 1}", "line 2: .*`type` is missing"),
        ("models:\n  m: {type: tsk, select: {by: gain}}", "line 2: models.m.select.by: unknown ranker"),
        ("models:\n  m: {type: file, path: none.csv}", "line 2: .*there is no file"),
        ("models: [tsk]", "line 1: models: keys and values are needed"),
        (MODEL + "  m: elo", "line 3: 'm' is already set in this block"),
        (MODEL + "\tx: 1", "line 3: broken YAML"),
        ("models: {m: tsk\nname: x", "line 2: broken YAML"),
        (MODEL + "betting: {seasons: 2020-2015}", "line 3: .*such as 2015 or 2015-2024"),
        (MODEL + "betting: {seasons: [2015, 2020]}", "line 3: .*such as 2015 or 2015-2024"),
        (MODEL + "betting: {bankroll: -1}", "line 3: betting.bankroll"),
        (MODEL + "betting: {commission: 5%}", "line 3: betting.commission: .*0.05 for 5%"),
        (MODEL + "betting: {commission: 5}", "It is a share"),
        (MODEL + "betting: {commission: 0,05}", "decimals with a point"),
        (MODEL + "betting: {commission:0.05}", "space after the colon"),
        (MODEL + "strategies: {s: {min_odds: 2}}", "belongs under `pick`"),
        (MODEL + 'data: {files: "C:\\Users"}', "single quotes"),
        (MODEL + "committees:\n  c:\n    members: [m, n]", "line 5: .*no model or committee is named 'n'"),
        (MODEL + "committees: {a: {members: [b]}, b: {members: [a]}}", "cannot sit in itself"),
        (
            MODEL + "  n: elo\nstrategies:\n  s: {pick: value}",
            "line 5: .*needs a forecast. Set `forecast` to one of: m, n",
        ),
        (MODEL + "strategies:\n  s: {pick: threshold, markets: totals}", "'threshold' cannot bet on totals"),
        (MODEL + "data: {files: x.csv, synthetic: {}}", "either `files` or `synthetic`"),
        (MODEL + "plugins: [none.py]", "line 3: .*there is no file"),
        ("a: " + "[" * 5000, "nested more than 30"),
        ("a: &a [*a]", "nested more than 30"),
        (
            "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(15)),
            "more than 200,000 values",
        ),
        ("#" * 2_000_001, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_the_file_the_line_and_the_remedy(load, text, message):
    with pytest.raises(SimulatorError, match=f"s.yaml.*{message}"):
        load(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding(load, encoding):
    assert load("name:\xa0Fußball in München\r\n" + MODEL, encoding).name == "Fußball in München"


@pytest.mark.parametrize("seasons", ["2015-2016", "2015 – 2016", "2015/16-2016/17", "2015/2016 to 2016/2017"])
def test_seasons_as_people_write_them(load, seasons):
    assert load(f"{MODEL}betting:\n  seasons: {seasons}").betting.seasons == (2015, 2016)


def test_plain_values_and_merges():
    values, lines = parse("a: &a {x: NO, y: 1e-3, z: '1'}\nb:\n  <<: *a\n  z: 010\nc: 1x2", "s")
    assert values == {"a": {"x": "NO", "y": 0.001, "z": "1"}, "b": {"x": "NO", "y": 0.001, "z": 10}, "c": "1x2"}
    assert lines["b", "z"] == 4


def test_keys_can_be_changed_through_short_forms_and_names_with_dots(load):
    text = MODEL + "strategies:\n  k0.5: {pick: value}"
    assert load(text, **{"strategies.k0.5.pick.min_edge": 0.1}).strategies["k0.5"].pick.min_edge == 0.1
    assert load(text, **{"strategies.k0.5.stake.amount": 3}).strategies["k0.5"].stake.amount == 3
    with pytest.raises(SimulatorError, match="there is no 'x' to change"):
        load(text, **{"strategies.x.pick.min_edge": 0.1})


@pytest.mark.parametrize("name", bundled())
def test_bundled_scenarios_fit_the_schema_and_survive_being_written_out(name):
    registry, draft = Registry(), RawScenario.of(name)
    full = written_out(draft.scenario(registry))
    assert written_out(RawScenario.of(yaml.safe_load(yaml.safe_dump(full))).scenario(registry)) == full
    jsonschema.validate(draft.values, json.loads(json.dumps(json_schema(registry))))


def test_the_schema_knows_each_plugins_options():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"models": {"m": {"type": "tsk", "C": 1}}}, json_schema(Registry()))
