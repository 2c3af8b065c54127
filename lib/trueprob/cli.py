"""The `trueprob` command."""

import click

from trueprob.commands.audit import audit
from trueprob.commands.book import book, chapter
from trueprob.commands.data import data
from trueprob.commands.options import stop
from trueprob.commands.simulate import simulate
from trueprob.commands.verify import verify
from trueprob.errors import BuildFailed, InputError


@click.group()
def commands() -> None:
    """Can decision trees and random forests be trusted to estimate probabilities?"""


commands.add_command(audit)
commands.add_command(book)
commands.add_command(chapter)
commands.add_command(data)
commands.add_command(simulate)
commands.add_command(verify)


def main() -> None:
    """Run a command. Bad input ends it with one sentence and status 2."""
    try:
        commands(standalone_mode=False)
    except click.ClickException as error:
        stop(error.format_message(), 2)
    except InputError as error:
        stop(str(error), 2)
    except BuildFailed as error:
        stop(str(error), 1)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        stop(f"Cannot use {error.filename} ({error.strerror}); name another place.", 2)
    except click.Abort:
        stop("Interrupted. Finished work is kept; run the same command to go on.", 130)
