"""Commands for record files."""

import click
import msgspec

from ginrummy.engine.events import Fact, HandEnded
from ginrummy.engine.records import verify as checking
from ginrummy.engine.records.narration import printable, tell_all, tell_totals
from ginrummy.engine.records.record import Record
from ginrummy.engine.scoring import enter
from ginrummy.messages import ENGLISH, LANGUAGES, Message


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
@click.option("--json", "as_json", is_flag=True, help="Print it as the API's /review gives it.")
@click.option("--language", type=click.Choice(LANGUAGES), default=ENGLISH, help="Of the reasons.")
def review(file: str, as_json: bool, language: str) -> None:
    """Say what each move of a two-seat game cost. FILE may be - for standard input."""
    from tqdm import tqdm

    from ginrummy.features.review.judging import parts_of
    from ginrummy.features.review.narration import tell_review
    from ginrummy.features.review.report import MOST_MOVES, review_of

    record, _ = _checked(file)
    if len(record.players) != 2:
        raise click.ClickException(str(Message("review_needs_two_seats")))
    parts = []
    with tqdm(total=min(len(record.moves), MOST_MOVES), unit="move", disable=None) as progress:
        for part in parts_of(record):
            parts.append(part)
            progress.update(part.next_move - progress.n)
    found = review_of(parts, language, is_cut_short=len(record.moves) > MOST_MOVES)
    if as_json:
        click.echo(msgspec.json.encode(found))
    else:
        click.echo(
            "\n".join(map(printable, tell_review(found, [each.name for each in record.players])))
        )


@click.command()
@click.argument("file")
def replay(file: str) -> None:
    """Print a game's record hand by hand. FILE may be - for standard input."""
    record, facts = _checked(file)
    names = [player.name for player in record.players]
    lines = [f"{' v '.join(names)}: {record.rules.preset}, to {record.rules.target_score}."]
    sheet, untold = checking.set_up(record)[0].sheet, []
    for fact in facts:
        untold.append(fact)
        if isinstance(fact, HandEnded) and fact.result.winner is not None:
            lines += tell_all(untold, names)
            untold = []
            sheet = enter(sheet, record.rules, fact.result)
            totals = zip(names, sheet.totals, strict=True)
            lines.append(f"  Totals: {', '.join(f'{name} {total}' for name, total in totals)}.")
    lines += *tell_all(untold, names), tell_totals(record.scores, names)
    click.echo("\n".join(map(printable, lines)))
