import pytest

from servemedic.catalog.loading import load_matcher
from servemedic.platforms.sagemaker.sources.live import read_live
from servemedic.sources.request import Request
from tests.support.aws_account import NOW
from tests.support.aws_fixtures import account, aws, aws_server

__all__ = ["account", "aws", "aws_server"]


@pytest.fixture(scope="session")
def matcher():
    return load_matcher()


@pytest.fixture
def read(matcher):
    def read(name="ranker", **options):
        return read_live(name, Request(matcher=matcher, now=NOW, **options))

    return read
