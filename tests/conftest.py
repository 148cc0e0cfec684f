import pytest
from hypothesis import settings
from shell import REVIEWS, read_jsonl, run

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
