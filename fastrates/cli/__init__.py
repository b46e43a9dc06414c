"""The `fastrates` command: one module a subcommand.

A subcommand imports the heavy libraries inside its function, which keeps `--help` quick.
"""

import atexit
import gc
import io
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import typer

from derivations.errors import InputError
from fastrates.cli.common import Exit

COMMANDS = {
    "list": "listing",
    "derive": "derive",
    "simulate": "simulate",
    "check": "check",
    "check-solution": "check_solution",
    "sheet": "sheet",
    "grade": "grade",
    "autograder": "autograder",
    "serve": "serve",
    "prove": "prove",
    "falsify": "falsify",
    "compare": "compare",
    "balance": "balance",
    "histogram": "histogram",
}
_STATUSES = "Exit status: 0 fine; 1 refuted, wrong or violated; 2 bad input; 3 undecided; 4 failed."


def _app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        help="Derive, simulate and check the bounds of statistical learning theory.",
        epilog=_STATUSES,
        callback=lambda: None,  # Without one, Typer takes a lone command for the whole program.
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        command = import_module(f"{__name__}.{COMMANDS[name]}").command
        # A formula may start with a minus sign, so an unknown option is passed on as an argument.
        settings = {"ignore_unknown_options": True}
        summary = (command.__doc__ or "").partition("\n")[0]
        app.command(name, context_settings=settings, short_help=summary)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and show a user's mistake as one message."""
    # Importing SymPy makes many objects and no garbage, and nothing needs collecting at the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _app(COMMANDS.keys() & arguments[:1] or COMMANDS)(arguments, prog_name="fastrates")
    except SystemExit as stop:
        # Typer and Rich also exit with 1, when a pipe closes or input ends. Only a verdict may.
        if stop.code != Exit.FALSE or isinstance(stop.__context__, typer.Exit):
            raise
        _fail(stop.__context__ or stop)
    except Exception as error:
        _fail(error)


def _fail(error: BaseException) -> NoReturn:
    if isinstance(error, BrokenPipeError):
        sys.exit(Exit.PIPE_CLOSED)
    if isinstance(error, InputError | OSError):
        status, message = Exit.BAD_INPUT, f"error: {error}"
    elif isinstance(error, MemoryError):
        status, message = Exit.FAILED, "error: out of memory"
    else:
        trace = "".join(traceback.format_exception(error))
        status, message = Exit.FAILED, f"{trace}error: a fault in fastrates; there is no verdict"
    with suppress(OSError):
        print(message, file=sys.stderr)
    sys.exit(status)
