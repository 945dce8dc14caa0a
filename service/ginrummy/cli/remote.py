"""What the commands that play at a running service share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

import click
from platformdirs import user_state_path

from ginrummy.engine.records.narration import printable

if TYPE_CHECKING:
    from ginrummy.toolkit.client import Client

Command = TypeVar("Command", bound=Callable[..., Any])
FIRST_PATIENCE_SECONDS = 2  # a wrong address should not take a minute to show


def service_options(command: Command) -> Command:
    url = click.option(
        "--url", default="http://127.0.0.1:8000", show_default=True, help="The service."
    )
    key = click.option(
        "--api-key", envvar="GIN_API_KEY", help="If the service needs one. [GIN_API_KEY]"
    )
    return url(key(command))


def player_options(command: Command) -> Command:
    name = click.option("--name", help="The player's name. Each name is a player of its own.")
    app = click.option("--app", help="The app's name, if the service has several.")
    token = click.option("--token", envvar="GIN_TOKEN", help="Of a player that exists. [GIN_TOKEN]")
    return service_options(name(app(token(command))))


def say(line: str, *, err: bool = False) -> None:
    click.echo(printable(line), err=err)


@contextmanager
def connected(url: str, **options: Any) -> Iterator["Client"]:
    """A refusal, or a service that does not answer, ends the command with one line."""
    from ginrummy.toolkit.client import Client, Refusal, Unreachable

    client = Client(url, **options)
    try:
        client.call("rules", patience=FIRST_PATIENCE_SECONDS)
        yield client
    except Refusal as error:
        raise click.ClickException(printable(f"{url}: {error}")) from None
    except Unreachable as error:
        advice = "Start one with `gin-rummy serve`."
        raise click.ClickException(printable(f"{error} {advice}")) from None


@contextmanager
def automated_player(
    url: str, api_key: str | None, name: str, app: str | None, token: str | None
) -> Iterator["Client"]:
    """The token is remembered for this address, app and name."""
    from ginrummy.toolkit.client import FolderStore, Refusal

    who = sha256(f"{url.rstrip('/')} {app} {name}".encode()).hexdigest()[:24]
    folder = user_state_path("gin-rummy") / "players" / who
    with connected(url, api_key=api_key, token=token, store=FolderStore(folder)) as client:
        # With the app's key, the player is one of its users, and so needs no guests.
        user = {"external_id": f"automated:{name}"} if api_key and not token else {}
        try:
            player = client.sign_in(name=name, app=app, automated=True, **user)
        except Refusal as refusal:
            if refusal.code != "invalid_token" or token:
                raise
            raise click.ClickException(f"{refusal} Delete {folder} to sign in afresh.") from None
        if not player.automated:
            raise click.ClickException("That token is a person's. Leave it out to make a bot.")
        yield client
