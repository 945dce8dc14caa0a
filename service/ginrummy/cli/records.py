"""Commands for record files."""

import click

from ginrummy.engine.events import Fact, HandEnded
from ginrummy.engine.scoring import blank_sheet, enter
from ginrummy.records import verify as checking
from ginrummy.records.record import Record
from ginrummy.records.telling import printable, tell, tell_totals


class _Unreadable(click.ClickException):
    exit_code = 2


def _checked(file: str, commitment: str | None = None) -> tuple[Record, list[Fact]]:
    try:
        with click.open_file(file, "rb") as source:
            record, document = checking.read_record(source)
        return record, checking.verify(record, document, commitment)
    except OSError as error:
        raise _Unreadable(printable(f"Cannot read {file}: {error.strerror}.")) from None
    except checking.Unreadable as error:
        raise _Unreadable(printable(str(error))) from None
    except checking.Mismatch as error:
        raise click.ClickException(printable(str(error))) from None


@click.command()
@click.argument("file")
@click.option("--commitment", help="The shuffle_commitment that you saw before the game.")
def verify(file: str, commitment: str | None) -> None:
    """Check a game's record, with no server. FILE may be - for standard input.

    Exits with 1 if something differs, and 2 if the file is not a readable record.
    """
    record, _ = _checked(file, commitment)
    click.echo(f"Verified. Hands: {len(record.deals)}. Moves: {len(record.moves)}.")
    if commitment is None:
        click.echo(f"Compare the commitment with the one you saw: {record.shuffle_commitment}")
    if record.preset_deals:
        click.echo(f"Deals chosen by the creator, not shuffled: {len(record.preset_deals)}.")
    if not record.entropy.strip(","):
        click.echo("No player gave entropy, so the service alone chose the shuffle.")


@click.command()
@click.argument("file")
def replay(file: str) -> None:
    """Print a game's record hand by hand. FILE may be - for standard input."""
    record, facts = _checked(file)
    names = [player.name for player in record.players]
    lines = [f"{' v '.join(names)}: {record.rules.preset}, to {record.rules.target_score}."]
    sheet = blank_sheet(record.rules, len(names))
    for fact in facts:
        lines += tell(fact, names)
        if isinstance(fact, HandEnded) and fact.result.winner is not None:
            sheet = enter(sheet, record.rules, fact.result)
            totals = zip(names, sheet.totals, strict=True)
            lines.append(f"  Totals: {', '.join(f'{name} {total}' for name, total in totals)}.")
    lines.append(tell_totals(record.scores, names))
    click.echo("\n".join(map(printable, lines)))
