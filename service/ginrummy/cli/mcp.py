"""The command that serves tools to a language model."""

import click

from ginrummy.cli.remote import automated_player, player_options


@click.command()
@player_options
def mcp(
    url: str, api_key: str | None, name: str | None, app: str | None, token: str | None
) -> None:
    """Let a language model play as an automated player: an MCP server on standard input."""
    try:
        from ginrummy.toolkit.mcp.tools import server_for
    except ModuleNotFoundError:
        raise click.ClickException('This needs the mcp extra: pip install ".[mcp]"') from None
    with automated_player(url, api_key, name or "Language model", app, token) as client:
        server_for(client).run()
