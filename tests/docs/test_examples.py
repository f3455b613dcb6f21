"""Every example in the docs runs as it is written, page by page."""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import simulator

ROOT = Path(__file__).parents[2]
EXAMPLES = {
    path.relative_to(ROOT).as_posix(): blocks
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (blocks := re.findall(r"^```(\w+)\n(.*?)^```", path.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE))
}
# Setting up, the benchmarks, and what other tests do on a smaller scale: the cluster and the classic study.
TRIED_ELSEWHERE = re.compile(r"(make|source|dask|python benchmarks/)\b|.*(--scheduler|classic-study)")
SMALL = {"data": {"synthetic": {"teams": 12, "seasons": 3}}, "betting.leagues": None, "betting.seasons": 2017}
PRINTED = {
    "docs/bring-your-data.md": ["1,005.50", "1,004.50"],
    "docs/paper-betting.md": ["journal.csv", "open"],
    "docs/try-a-model.md": ["chosen-each-season"],
    "docs/index.md": ["quarter-kelly"],
}


def blocks(page):
    return EXAMPLES[page]


def save_if_named(text):
    if named := re.match(r"# (\S+\.(py|yaml|csv))\n", text):
        Path(named[1]).write_text(text[named.end() if named[2] == "csv" else 0 :], encoding="utf-8")
    return bool(named)


def run_yaml(text):
    """A whole scenario runs on a small synthetic league, and a part of one beside a plain strategy."""
    scenario = yaml.safe_load(text)
    if not {"models", "strategies"} & set(scenario):
        scenario["strategies"] = {"hosts": {"pick": "home"}}
    changes = {} if "files" in scenario.get("data", {}) else SMALL
    run = (simulator.sweep if "sweep" in scenario else simulator.run)(scenario, set=changes | {"betting.histories": 0})
    assert run.scores["matches"].all() and len(run.scores) + len(run.summary)


def run_python(text, command):
    exec(text, {"__name__": "__main__"})
    if "hookimpl" in text:
        Path("example.py").write_text(text, encoding="utf-8")
        assert command("plugin", "check", "example.py").status == 0


@pytest.mark.parametrize(
    "page",
    [
        page
        for page, found in EXAMPLES.items()
        if page != "docs/tutorial.md" and not all(TRIED_ELSEWHERE.match(text) for _, text in found)
    ],
)
def test_a_pages_examples_run(page, reader, command):
    printed, tried = "", 0
    for language, text in blocks(page):
        named = save_if_named(text)
        if language == "sh":
            for words in (
                shlex.split(line, comments=True) for line in text.splitlines() if not TRIED_ELSEWHERE.match(line)
            ):
                done = command(*words[1:], *(["--pause", "0"] if words[1] == "fetch" else []))
                assert words[0] == "simulator" and done.status == 0, (words, done)
                printed += done.out
        elif language == "yaml" and not named:
            run_yaml(text)
        elif language == "python":
            run_python(text, command)
        elif language == "csv" and not named:
            Path("example.csv").write_text(text, encoding="utf-8")
            assert command("data", "example.csv").status == 0
        elif language == "json":
            shown, real = json.loads(text), json.loads(command("data", "E0.csv", "--json").out)
            assert shown.keys() <= real.keys() and shown["seasons"][0].keys() <= real["seasons"][0].keys()
        else:
            assert named or language in ("text", "powershell")
            continue
        tried += 1
    assert tried and [each for each in PRINTED.get(page, ()) if each not in printed] == [], printed


@pytest.mark.parametrize(
    "name",
    [name for name in simulator.__all__ if ">>>" in (getattr(simulator, name).__doc__ or "") and name[0].islower()],
)
def test_a_docstrings_example_runs(name):
    [example] = doctest.DocTestFinder().find(getattr(simulator, name), name)
    assert doctest.DocTestRunner().run(example).failed == 0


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
