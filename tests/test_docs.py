"""The docs' examples work, and the docs cover what there is."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import simulator
from simulator.cli import simulator as commands
from simulator.plugin.registry import HOOKS, KINDS, Registry
from simulator.scenario.bundled import bundled
from simulator.scenario.model import Betting

ROOT = Path(__file__).parents[1]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def save_if_named(text):
    if named := re.match(r"# (\S+\.(py|yaml))\n", text):
        Path(named[1]).write_text(text, encoding="utf-8")
    return bool(named)


def test_the_tutorial_from_start_to_finish(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site, printed = tmp_path / "site", ""
    for language, text in blocks("docs/tutorial.md"):
        for line in () if save_if_named(text) else text.splitlines():
            assert language == "sh"
            words = shlex.split(line)
            if words[0] == "pip":  # into a folder of its own, and with no network
                words = [
                    "pip",
                    "install",
                    words[2],
                    "--no-deps",
                    "--no-build-isolation",
                    "--no-index",
                    "--target",
                    site,
                ]
            done = subprocess.run(
                [sys.executable, "-m", *words],
                env=os.environ | {"PYTHONPATH": str(site)},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stdout + done.stderr
            printed += done.stdout
    assert "SYN1 2019 {" in printed and "second: gentle" in printed and "1 passed" in printed
    assert Path("runs/neighbours/report.html").exists()


@pytest.mark.parametrize("page", sorted(set(PAGES) - {"docs/tutorial.md"}))
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(page):
        if language == "python" and not save_if_named(text):
            exec(text, {"__name__": "__main__"})
        if language == "yaml" and {"models", "strategies"} & set(scenario := yaml.safe_load(text)):
            small = {
                "data": {"synthetic": {"teams": 12, "seasons": 3}},
                "betting.leagues": None,
                "betting.seasons": 2017,
            }
            run = (simulator.sweep if "sweep" in scenario else simulator.run)(scenario, set=small)
            assert run.scores["matches"].all() and len(run.scores) + len(run.summary)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_everything_public_is_documented():
    everything, registry = "".join(PAGES.values()), Registry()
    names = [*simulator.__all__, *HOOKS, *commands.commands, *bundled(), *Betting.model_fields]
    names += [name for kind in KINDS for name in registry.names(kind)]
    assert [name for name in names if not re.search(rf"`(@?simulator[. ])?{name}[`( ]", everything)] == []
