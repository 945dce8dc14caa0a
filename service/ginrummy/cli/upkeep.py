"""Commands for looking after a running service's store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ginrummy.cli.service import setting_flags
from ginrummy.engine.records.narration import printable
from ginrummy.platform.config import InvalidSetting, load_settings
from ginrummy.platform.jobs.job import Job
from ginrummy.platform.times import moment, system_now

if TYPE_CHECKING:
    from ginrummy.platform.service import Service

Flags = dict[str, str | None]


@contextmanager
def _connected(flags: Flags, *, is_for_upkeep: bool = False) -> Iterator["Service"]:
    """The service's parts, on REDIS_URL or else on the private Redis of GIN_DATA_DIR.

    With `is_for_upkeep`, the service may be stopped, and the store may have an older schema.
    """
    from gevent import monkey

    monkey.patch_all()
    import logging

    from ginrummy.platform.redis import errors, header
    from ginrummy.platform.service import Service
    from ginrummy.server.migrations.running import SCHEMA, schema_in
    from ginrummy.server.private_redis import redis_for_a_command

    logging.getLogger("ginrummy.platform.redis.client").disabled = True  # this words its failures
    try:
        settings = load_settings(flags, os.environ)
        with redis_for_a_command(settings, may_start=is_for_upkeep) as address:
            service = Service(settings, address, system_now)
            if schema_in(header.read(service.redis)) < SCHEMA and not is_for_upkeep:
                raise errors.Unsuitable(
                    "The store has an older schema. Run `gin-rummy migrate` first."
                )
            yield service
    except errors.StoreForbids as error:
        raise click.ClickException(f"The Redis user lacks a permission: {error.reply}") from None
    except errors.StoreUnavailable as error:
        where = settings.redis_url or f"The private Redis of {settings.data_dir}"
        raise click.ClickException(f"{where} cannot be used now ({error.message.code}).") from None
    except (InvalidSetting, errors.CommandFailed, errors.Unsuitable) as error:
        raise click.ClickException(str(error)) from None


@click.command(params=setting_flags())
@click.option("--repair", is_flag=True, help="Mend what is found. It is safe to run twice.")
def check(repair: bool, **flags: str | None) -> None:
    """List each ended game that lacks its result, rating, tournament score or place in a list.

    Give it the service's settings. It exits with 1 if it leaves something unmended.
    """
    with _connected(flags) as service:
        from ginrummy.server.checking import Check
        from ginrummy.server.opening import Guard

        Guard(service).marker.check_at_start()
        checking, count = Check(service), 0
        for game_id, lacks, *_ in checking.run(repair=repair):
            count += 1
            click.echo(f"{game_id} {'lacked' if repair else 'lacks'}: {', '.join(lacks)}")
    outcome = "Mended" if repair else "Incomplete"
    click.echo(f"Ended games read: {checking.ended}. {outcome}: {count}.")
    if checking.unreadable:
        raise click.ClickException(f"Could not be checked: {', '.join(checking.unreadable)}.")
    if count and not repair:
        raise SystemExit(1)


@click.command(params=setting_flags())
def migrate(**flags: str | None) -> None:
    """Bring the store up to this release's schema. `serve` and `worker` do so by themselves.

    Give it the service's settings. It waits while an older release is running.
    """
    with _connected(flags, is_for_upkeep=True) as service:
        from ginrummy.server.migrations import running

        running.migrate(service, click.echo)
    click.echo("The store is up to date.")


@click.command(params=setting_flags())
def forget_archive(**flags: str | None) -> None:
    """Give up the games in the archive, so that the service starts with another one, or none."""
    with _connected(flags, is_for_upkeep=True) as service:
        from ginrummy.features.archive.marker import FIELD
        from ginrummy.platform.redis import header

        header.drop(service.redis, FIELD)
    click.echo("The store no longer needs its archive. No file was deleted.")


@click.group()
def jobs() -> None:
    """Work that was set aside, because it kept failing or its data cannot be read."""


@jobs.command("list", params=setting_flags())
def list_jobs(**flags: str | None) -> None:
    """Print each one's name, time, kind, subject and error."""
    with _connected(flags) as service:
        from ginrummy.platform.jobs import dead_letters

        for each in (letters := dead_letters.every_one(service.redis)):
            job, when = Job(each.queue, each.job), f"{moment(each.at):%Y-%m-%dT%H:%M:%SZ}"
            click.echo(printable(f"{each.name} {when} {job.handler} {job.subject} {each.cause}"))
    click.echo(f"Set aside: {len(letters)}.")


@jobs.command(params=setting_flags())
@click.argument("names", nargs=-1)
def retry(names: tuple[str, ...], **flags: str | None) -> None:
    """Hand these back to the workers, or with no name all of them."""
    click.echo(f"Handed back: {_take_back(flags, names, for_good=False)}.")


@jobs.command(params=setting_flags())
@click.argument("names", nargs=-1, required=True)
def drop(names: tuple[str, ...], **flags: str | None) -> None:
    """Give these up for good."""
    click.echo(f"Dropped: {_take_back(flags, names, for_good=True)}.")


def _take_back(flags: Flags, names: tuple[str, ...], *, for_good: bool) -> int:
    with _connected(flags) as service:
        from ginrummy.platform.jobs import dead_letters

        letters = dead_letters.every_one(service.redis)
        chosen = [each for each in letters if not names or each.name in names]
        if unknown := sorted(set(names) - {each.name for each in chosen}):
            raise click.ClickException(printable(f"Nothing is set aside as {', '.join(unknown)}."))
        for each in chosen:
            each.remove(service.redis, retry=not for_good)
    return len(chosen)


@click.command()
def redis_acl() -> None:
    """Print the command that makes a Redis user with all that the service needs."""
    from ginrummy.platform.redis.commands import acl_line

    click.echo(acl_line())
