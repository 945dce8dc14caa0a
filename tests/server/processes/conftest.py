import pytest


@pytest.fixture(scope="session")
def service(gunicorn):
    return gunicorn
