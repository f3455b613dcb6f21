"""The docs cover what there is."""

import inspect
import re
from functools import cached_property
from pathlib import Path

import pytest

import simulator
from simulator.cli import simulator as commands
from simulator.data.options import DataOptions
from simulator.engine.betting.limits import Limits
from simulator.plugin.registry import HOOKS, Registry
from simulator.scenario.bundled import bundled
from simulator.scenario.model import Betting, Scenario

ROOT = Path(__file__).parents[2]
REGISTRY = Registry()
# The pages whose tables define each kind of name.
DEFINED_IN = {
    "commands.md": list(commands.commands),
    "scenarios.md": [*bundled(), *Betting.model_fields, *Scenario.model_fields],
    "data.md": [name for name in DataOptions.model_fields if name != "synthetic"],
    "plugins.md": HOOKS,
    "staking.md": [*REGISTRY.names("picks"), *REGISTRY.names("stakes"), *Limits.model_fields],
    "markets.md": REGISTRY.names("markets"),
    "sources.md": REGISTRY.names("sources"),
    "committees.md": REGISTRY.names("fusions"),
    "features.md": REGISTRY.names("features"),
    "models/*.md": [*REGISTRY.names("models"), *REGISTRY.names("rankers")],
}


def defined(pattern):
    """The names that head a section, or a row of a table that goes on to explain them."""
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob(f"docs/{pattern}"))
    heads = re.findall(r"^\| (.+?) \|.*\w.*\|$", text, re.MULTILINE) + re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {name for head in heads for name in re.findall(r"`([\w-]+)[^`]*`", head)}


@pytest.mark.parametrize("page", DEFINED_IN)
def test_each_name_is_defined_on_its_own_page(page):
    assert sorted(set(DEFINED_IN[page]) - defined(page)) == []


def test_the_api_reference_has_every_public_name():
    generated = re.findall(r"^::: simulator\.(\w+)$", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(generated) | defined("api.md") == set(simulator.__all__)


def test_everything_public_has_a_docstring():
    things = {name: getattr(simulator, name) for name in simulator.__all__}
    things = {name: each for name, each in things.items() if inspect.isclass(each) or inspect.isfunction(each)}
    for name, kind in list(things.items()):
        for key, member in vars(kind).items():
            if key[0] != "_" and (inspect.isfunction(member) or isinstance(member, property | cached_property)):
                things[f"{name}.{key}"] = member
    generated = tuple(f"{name}(" for name in things)  # a dataclass with none is given its signature
    assert [name for name, each in things.items() if not each.__doc__ or each.__doc__.startswith(generated)] == []


@pytest.mark.parametrize("name", ["run", "sweep", "compare", "predict", "judge", "audit", "features", "check"])
def test_each_parameter_of_the_api_is_explained(name):
    function = getattr(simulator, name)
    assert re.findall(r"^ {4}\**(\w+): ", inspect.getdoc(function), re.MULTILINE) == list(
        inspect.signature(function).parameters
    )


@pytest.mark.parametrize("page", ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"])
def test_links_outside_the_site_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / page).read_text(encoding="utf-8"))
    assert [target for target in targets if not (ROOT / target).exists()] == []
