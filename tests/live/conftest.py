from contextlib import ExitStack, closing

import pytest

from tests.conftest import QUICK_PLAY
from tests.support.game import Game
from tests.support.servers import PostgresServer, Site
from tests.support.shared_sites import second_site, site  # noqa: F401


@pytest.fixture
async def seat():
    """seat(visitor, table) gives a connected player, who is disconnected after the test."""
    players = []

    async def sit(visitor, table, **options):
        players.append(await visitor.sit(table, **options))
        return players[-1]

    yield sit
    for player in players:
        await player.close()


@pytest.fixture
async def start_game():
    """`Game.start`, for games that are closed after the test."""
    games = []

    async def start(*arguments, **options):
        games.append(await Game.start(*arguments, **options))
        return games[-1]

    yield start
    for game in games:
        await game.close()


@pytest.fixture
async def game(site, start_game):
    """Two people at a table on the shared site, with the first round in play."""
    return await start_game(site)


@pytest.fixture(scope="package")
def postgres_site(postgres, migrated, prepared_data):
    """Two workers on PostgreSQL."""
    env = QUICK_PLAY | {"DATABASE_URL": postgres.create_database(migrated)}
    with closing(Site("--workers", 2, prepared=prepared_data, **env)) as site:
        yield site.start()


@pytest.fixture
def own_postgres():
    """Starts a PostgreSQL that this test may stop."""
    with ExitStack() as servers:
        yield lambda: servers.enter_context(closing(PostgresServer())).start()
