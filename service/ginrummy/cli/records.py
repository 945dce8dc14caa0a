"""Commands for record files."""

import csv
import sys
from collections.abc import Iterator

import click
import msgspec

from ginrummy.engine.events import Fact, HandEnded
from ginrummy.engine.records import verify as checking
from ginrummy.engine.records.narration import printable, tell_all, tell_columns, tell_totals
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
    is_cut_short = len(record.moves) > MOST_MOVES
    found = review_of(parts, record.rules, record.scores, language, is_cut_short=is_cut_short)
    if as_json:
        click.echo(msgspec.json.encode(found))
    else:
        names = [each.name for each in record.players]
        click.echo("\n".join(map(printable, tell_review(found, names))))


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
            lines += (f"  {line}" for line in tell_columns(sheet.columns, names))
    lines += *tell_all(untold, names), tell_totals(record.scores, names)
    click.echo("\n".join(map(printable, lines)))


@click.command()
@click.argument("files", nargs=-1, required=True)
def decisions(files: tuple[str, ...]) -> None:
    """Print CSV with a row for each decision in some records. A FILE may be - for standard input.

    A file has a record on each line, a page of records from the API, or one record. What cannot
    be read is named and left out, and the exit code is then 1.
    """
    from ginrummy.toolkit.decisions import Decision, decisions_in

    is_whole = True
    with click.open_file("-", "w", "utf-8") as out:
        rows = csv.writer(out, lineterminator="\n")
        rows.writerow(Decision._fields)
        for found in (each for file in files for each in _records_or_faults(file)):
            if isinstance(found, str):
                click.echo(printable(found), err=True)
                is_whole = False
            else:
                rows.writerows(decisions_in(found))
    sys.exit(0 if is_whole else 1)


def _records_or_faults(file: str) -> Iterator[Record | str]:
    from ginrummy.toolkit.record_files import BadLine, records_in

    try:
        with click.open_file(file, "rb") as source:
            for found in records_in(source):
                yield f"{file}, {found}" if isinstance(found, BadLine) else found
    except OSError as error:
        yield f"Cannot read {file}: {error.strerror}."
