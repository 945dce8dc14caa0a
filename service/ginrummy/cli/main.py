"""The command group."""

import click

from ginrummy.cli.arena import arena
from ginrummy.cli.connect import connect
from ginrummy.cli.init import init
from ginrummy.cli.mcp import mcp
from ginrummy.cli.play import play
from ginrummy.cli.records import decisions, replay, review, verify
from ginrummy.cli.service import install_redis, openapi, serve, worker
from ginrummy.cli.upkeep import check, forget_archive, jobs, migrate, redis_acl


@click.group(
    commands=[
        *(init, serve, worker, migrate, check, jobs, forget_archive),
        *(install_redis, redis_acl, openapi),
        *(play, connect, mcp, verify, replay, review, arena, decisions),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="gin-rummy", prog_name="gin-rummy")
def main() -> None:
    """A Gin Rummy backend."""
