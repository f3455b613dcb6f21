"""Turning a failure inside a plugin into a message for its author."""

import linecache
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .errors import SimulatorError

T = TypeVar("T")
_NOT_THE_AUTHORS = (str(Path(__file__).parents[1]), *(sysconfig.get_path(key) for key in ("stdlib", "purelib")), "<")


class PluginError(SimulatorError):
    """A plugin raised, or returned what it must not."""


def call_plugin(who: str, when: object, call: Callable[..., T], *arguments: Any) -> T:
    """Call a plugin's method on the matchday `when`, or outside the replay if that is None."""
    try:
        return call(*arguments)
    except (PluginError, KeyboardInterrupt):
        raise
    except BaseException as error:  # sys.exit too, which would end the run as if it had succeeded
        package = type(getattr(call, "__self__", None)).__module__.partition(".")[0]
        raise plugin_error(who, when, error, package) from error


def plugin_error(who: str, when: object, error: BaseException, package: str = "") -> PluginError:
    if isinstance(error, SimulatorError):
        return PluginError(f"{who}: {error}")
    matchday = "" if when is None else f" on the matchday of {when}"
    return PluginError(f"{who} failed{matchday}:\n{short_traceback(error, package)}")


def short_traceback(error: BaseException, package: str = "") -> str:
    """The error under the frames that are not the engine's or a library's."""
    lines = []
    for frame, number in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if frame.f_globals.get("__name__", "").partition(".")[0] == package or not file.startswith(_NOT_THE_AUTHORS):
            source = linecache.getline(file, number).strip()
            lines.append(f"  {file}, line {number}, in {frame.f_code.co_name}\n    {source}\n")
    view = "".join(lines[-8:]) + "".join(traceback.format_exception_only(error)).rstrip()
    if isinstance(error, SystemExit):
        view += "\nA plugin must not exit. To stop the run with a message, raise simulator.SimulatorError."
    return view
