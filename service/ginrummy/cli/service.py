"""Commands for running the service."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from ginrummy.platform.config import SETTINGS, InvalidSetting, load_settings
from ginrummy.server.redis_program import NoRedisServer, install_server
from ginrummy.server.reloading import HANDED, take_over


def setting_flags() -> list[click.Parameter]:
    return [
        click.Option(
            [setting.flag],
            help=f"{setting.help} [{setting.variable}; default: {setting.default or 'none'}]",
        )
        for setting in SETTINGS
    ]


def _as_variables(flags: dict[str, str | None]) -> dict[str, str]:
    return {each.variable: text for each in SETTINGS if (text := flags[each.name])}


@contextmanager
def _in_one_line() -> Iterator[None]:
    try:
        yield
    except (InvalidSetting, NoRedisServer) as error:
        raise click.ClickException(str(error)) from None


@click.command(params=setting_flags())
def serve(**flags: str | None) -> None:
    """Run the service until Ctrl-C or SIGTERM."""
    with _in_one_line():
        settings = load_settings(flags, os.environ)
        if os.name != "posix":
            raise InvalidSetting("The service needs Linux or macOS. On Windows, use WSL or Docker.")
        # gunicorn reads these as it is imported, and fails on values that we take as unset.
        os.environ.update(WEB_CONCURRENCY=str(settings.workers), PORT=str(settings.port))
        from ginrummy.server import master

        master.serve(settings, _as_variables(flags), click.echo)


@click.command(params=setting_flags())
@click.option("--metrics-port", type=click.IntRange(1, 65535), help="Serve metrics on this port.")
@click.option("--parent", type=int, hidden=True)
@click.option(HANDED, "is_handed", is_flag=True, hidden=True)
def worker(
    parent: int | None, metrics_port: int | None, is_handed: bool, **flags: str | None
) -> None:
    """Run one more compute worker, for bots, reviews and tournaments. It needs REDIS_URL.

    Give it the same settings as the service. It uses one core.
    """
    from ginrummy.server import compute, preflight

    with _in_one_line():
        if is_handed:
            settings, address = take_over()
        else:
            settings = load_settings(flags, os.environ)
            if settings.redis_url is None:
                raise InvalidSetting("REDIS_URL must name the Redis that the service uses.")
            preflight.prepare(settings, address := settings.redis_url, click.echo)
        compute.work(settings, address, _as_variables(flags), click.echo, parent, metrics_port)


@click.command()
def install_redis() -> None:
    """Fetch a Redis server into your cache folder, unless there is one. Needs no root."""
    with _in_one_line():
        click.echo(f"Redis server: {install_server(click.echo)}")


@click.command()
@click.option("--mobile", is_flag=True, help="The one for Kotlin, Swift, Dart and C# generators.")
def openapi(mobile: bool) -> None:
    """Print the OpenAPI document."""
    from ginrummy.server.running import openapi_text

    click.echo(openapi_text(mobile).encode(), nl=False)
