import logging

import pytest

from tests.bad_input.faults import Faults


@pytest.fixture
def faults():
    gathered = Faults()
    logging.getLogger().addHandler(gathered)
    yield gathered
    logging.getLogger().removeHandler(gathered)


@pytest.fixture
def open_on(make_api):
    """Starts Lyra on a database. The scripted model embeds too, which takes far less time."""
    embedder = {"EMBED_LLM": "PRIMARY", "EMBED_MODEL": "hashed"}
    return lambda url: make_api({"LYRA_DATABASE_URL": url, **embedder})
