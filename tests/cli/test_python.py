"""`lyra.Lyra`, which the commands are built on."""

import pytest

import lyra


def test_a_remark_survives_closing(model, tmp_path, home):
    model.script("What a name.")
    pieces = []
    with lyra.Lyra.open(tmp_path, env=model.env) as first:
        told = first.chat("My dog is called Biscuit", on_text=pieces.append)
    assert str(told) == "".join(pieces) == "What a name."

    with lyra.Lyra.open(tmp_path, env=model.env) as second:
        (hit,) = second.recall("Biscuit", top_k=1)
        asked = second.chat("What is my dog called?")
    assert isinstance(hit, lyra.Hit)
    assert (hit.text, hit.session_id) == ("My dog is called Biscuit", told.session_id)
    assert asked.recalled[0].text == hit.text
    assert hit.text in model.last_prompt
    assert list(home.iterdir()) == []


@pytest.mark.anyio
async def test_it_works_inside_a_running_event_loop(model):
    with lyra.Lyra.open(env=model.env) as companion:
        assert companion.chat("Hello").text == model.default


def test_mistakes_raise_lyra_errors():
    with lyra.Lyra.open() as companion:
        with pytest.raises(lyra.LyraError, match="empty"):
            companion.chat("")
        with pytest.raises(lyra.LyraError, match="time zone"):
            companion.chat("Hello", tz="Mars/Olympus")
        assert companion.chat("Is any model there?").degraded
    companion.close()
    with pytest.raises(lyra.LyraError, match="closed"):
        companion.recall("dog")
