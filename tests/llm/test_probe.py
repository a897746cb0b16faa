import pytest

from lyra.llm.adapters import connect
from lyra.llm.probe import probe
from lyra.llm.protocol import BackendError
from lyra.settings import BackendSettings
from tests.support.model_server import Chunks

pytestmark = pytest.mark.anyio


async def probed(model, reply):
    model.script(reply)
    backend = connect(BackendSettings("DESK", model.url, "m", "openai"))
    try:
        return await probe(backend)
    finally:
        await backend.close()


@pytest.mark.parametrize("reply", [Chunks(), Chunks(" ", "\n"), Chunks(finish="content_filter")])
async def test_a_backend_that_says_nothing_fails(model, reply):
    with pytest.raises(BackendError, match="DESK sent an empty reply"):
        await probed(model, reply)


@pytest.mark.parametrize("reply", [Chunks("Hello"), Chunks(finish="length")])
async def test_one_that_speaks_passes_as_does_one_that_was_still_thinking(model, reply):
    assert (await probed(model, reply)).model == "m"
