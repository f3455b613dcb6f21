"""The `simulator` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import signal
import sys

import click

from ..core.errors import SimulatorError
from . import backtest, cache, data, features, fetch, judge, plugin, predict, starters


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="football-betting-simulator")
def simulator() -> None:
    """Would this way of betting on football have made money, or was it luck?

    Start with: simulator run demo
    """


for command in (
    *backtest.COMMANDS,
    features.features,
    predict.predict,
    judge.judge,
    data.data,
    fetch.fetch,
    cache.cache,
    plugin.plugin,
    starters.init,
    starters.schema,
):
    simulator.add_command(command)


def main() -> None:
    gc.set_threshold(100_000)  # importing makes many objects and no garbage, and looking for it takes a tenth longer
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill tidies up as Ctrl-C does
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may hold letters that the terminal's encoding lacks
    try:
        sys.exit(simulator.main(prog_name="simulator", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except SimulatorError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        click.echo(
            f"Error: {error.filename or 'a file'}: {error.strerror}. Check its folder and the free space.", err=True
        )
        sys.exit(2)
    except MemoryError:
        click.echo("Error: out of memory. Use fewer leagues, seasons, variants or --jobs.", err=True)
        sys.exit(2)
    except click.Abort:
        click.echo("Interrupted. Nothing was left half written, and finished forecasts are in the cache.", err=True)
        sys.exit(130)
