"""The scenarios that come with the package."""

from importlib import resources
from pathlib import Path


def bundled() -> dict[str, Path]:
    folder = Path(str(resources.files("simulator_scenarios")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}
