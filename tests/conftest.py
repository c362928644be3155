import os
from pathlib import Path

import pytest

import fpmsql


@pytest.fixture
def con():
    with fpmsql.connect() as connection:
        yield connection


@pytest.fixture
def datasets():
    """The folder of public data sets, which the repository does not hold."""
    if "FPMSQL_DATASETS" not in os.environ:
        pytest.skip("FPMSQL_DATASETS is not set")
    return Path(os.environ["FPMSQL_DATASETS"])
