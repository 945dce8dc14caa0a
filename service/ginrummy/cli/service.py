"""Commands for running the service."""

import os

import click

from ginrummy.config import SETTINGS, InvalidSetting, load_settings
from ginrummy.store.binary import NoRedisServer, install_server
from ginrummy.store.private import PrivateRedisError

_FLAGS: list[click.Parameter] = [
    click.Option(
        [setting.flag],
        help=f"{setting.help} [{setting.variable}; default: {setting.default or 'none'}]",
    )
    for setting in SETTINGS
]


@click.command(params=_FLAGS)
def serve(**flags: str | None) -> None:
    """Run the service until Ctrl-C or SIGTERM."""
    from ginrummy.server import master

    try:
        master.serve(load_settings(flags, os.environ), click.echo)
    except (InvalidSetting, PrivateRedisError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
def install_redis() -> None:
    """Fetch a Redis server into your cache folder, unless there is one. Needs no root."""
    try:
        click.echo(f"Redis server: {install_server(click.echo)}")
    except NoRedisServer as error:
        raise click.ClickException(str(error)) from None


@click.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from ginrummy.api.app import openapi_text

    click.echo(openapi_text().encode(), nl=False)
