import warnings

import pytest
from hypothesis import settings
from shell import REVIEWS, read_jsonl, run

import polcli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reviews():
    return read_jsonl(REVIEWS.read_bytes())


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The example reviews as pol-label labels them, and its model's path."""
    model = tmp_path_factory.mktemp("trained") / "shop.model"
    return run(f"pol-label '{REVIEWS}' --save-model '{model}'").records, model


@pytest.fixture
def load(tmp_path):
    """The records of a file with this content. What was said about it is in `load.notes` and `load.warnings`."""

    def load(data, name="in.csv", **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        with warnings.catch_warnings(record=True, action="always") as caught:
            records = polcli.import_reviews(tmp_path / name, **options)
        load.notes, load.warnings, load.path = records.notes, [str(each.message) for each in caught], tmp_path / name
        return records

    return load
