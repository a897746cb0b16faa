"""Other embedders, changing between them, and having none."""

import json

import pytest
from sqlalchemy import select

from lyra.store import Store, schema
from tests.support.calls import post, user
from tests.support.model_server import Status
from tests.support.programs import wait_until

pytestmark = pytest.mark.anyio


def remote(name):
    return {"EMBED_LLM": "PRIMARY", "EMBED_MODEL": name}


def models(store):
    with store.read() as db:
        return [model.split("/")[1] for model in db.scalars(select(schema.vectors.c.model))]


async def test_a_backend_can_embed_and_recall_outlives_it(make_lyra, model, clock):
    lyra = await make_lyra(remote("first"))
    lyra.save("my dog is called Biscuit", "Good name.")
    await lyra.settle()
    assert models(lyra.app.store) == ["first"] * 3  # both messages, and the fact
    assert (await lyra.app.recall.search(lyra.me, "dog", 1, now=clock())).degraded is None
    model.routes["/v1/embeddings"] = Status(500)
    turn = await lyra.say("what is my dog called?")
    [step] = [step for step in turn.trace.steps if step.part == "recall"]
    assert "keywords" in step.degraded and "Biscuit" in model.last_prompt
    assert lyra.app.health()["parts"]["embedder"] == "unavailable"


async def test_local_only_text_is_never_sent_to_a_cloud_embedder(make_lyra, model):
    cloud = {"LLM_SKY_URL": model.url, "LLM_SKY_LOCAL": "false", "EMBED_LLM": "SKY"}
    lyra = await make_lyra(cloud | {"EMBED_MODEL": "far"})
    lyra.save("the shed needs paint")
    await lyra.say("my biopsy came back as melanoma", local_only=True)
    await lyra.settle()
    sent = json.dumps(model.embeddings)
    assert "shed" in sent and "melanoma" not in sent
    assert lyra.app.health()["status"] == "ok"
    assert "melanoma" in (await lyra.find("melanoma"))[0]


def test_a_change_of_model_re_embeds_through_a_kill_and_search_goes_on(serve, model, home):
    def found(server):
        return post(server, "/api/recall", query="heron statue")["results"][0]["text"]

    server = serve(model.env | remote("first"))
    notes = [user("the key is under the heron statue"), *(user(f"note {n}") for n in range(1500))]
    post(server, "/api/sessions", messages=notes)
    server.settle()
    server.stop()
    store = Store.open(home)
    assert set(models(store)) == {"first"}

    server = serve(model.env | remote("second"))  # the same size
    wait_until(lambda: "second" in models(store), lambda: "re-embedding to begin")
    assert "heron" in found(server)
    server.kill()
    server = serve(model.env | remote("second"))
    assert "heron" in found(server)
    server.settle()
    assert models(store) == ["second"] * len(notes)
    store.close()


def test_offline_at_first_start_recall_runs_on_keywords_and_says_so(serve, tmp_path):
    empty = str(tmp_path)
    server = serve({"LYRA_CACHE": empty, "HF_HOME": empty, "HF_HUB_OFFLINE": "1"})
    post(server, "/ingest", session_id="s", user_msg="my dog is Biscuit", assistant_msg="Nice.")
    assert server.settle()["parts"]["embedder"] == "unavailable"
    found = post(server, "/api/recall", query="what is my dog called?")
    assert found["results"][0]["text"] == "my dog is Biscuit" and "keywords" in found["degraded"]
