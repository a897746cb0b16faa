"""Training, on a model of a few thousand weights, and the voices that it leaves."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from lyra import cli
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.store import accounts
from lyra.voice import base, choice
from lyra.voice.encoding import encode
from lyra.voice.plan import Plan, split
from lyra.voice.shapes import Example
from lyra.voice.shelf import Seen, Shelf, Voice
from lyra.voice.survival import Survival, survival
from tests.support.calls import post, say, user
from tests.support.hub import standing_in

TEMPLATE = (
    "{% for m in messages %}{{ m.role }}: {{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant: {% endif %}"
)
EXAMPLES = [Example([user(f"say {n}")], f"it is {n}", f"chat {n // 2}") for n in range(30)]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    for name in ("torch", "transformers", "peft"):
        pytest.importorskip(name, reason="needs the voice extra: make voice")
    import tokenizers
    import torch
    import transformers

    folder, bytewise = tmp_path_factory.mktemp("tiny"), tokenizers.pre_tokenizers.ByteLevel
    vocabulary = {text: n for n, text in enumerate(["<end>", *sorted(bytewise.alphabet())])}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    letters.pre_tokenizer = bytewise(add_prefix_space=False)
    letters.decoder = tokenizers.decoders.ByteLevel()
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=letters, eos_token="<end>", chat_template=TEMPLATE
    ).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=257, num_hidden_layers=1, eos_token_id=0, **sizes)
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # more only wait for each other
    yield folder
    torch.set_num_threads(threads)


@pytest.fixture
def voice(monkeypatch):
    monkeypatch.setattr("lyra.logs.configure", lambda **_: None)  # it would outlast the test

    def voice(*args):
        line = ["voice", *map(str, args)]
        return CliRunner().invoke(cli.app, line, catch_exceptions=False).output

    return voice


def test_the_default_install_never_imports_pytorch():
    script = """
import importlib, pkgutil, sys, lyra
sys.modules.update(torch=None, transformers=None, peft=None)
heavy = ("lyra.voice.pupil", "lyra.voice.training")
for module in pkgutil.walk_packages(lyra.__path__, "lyra."):
    if module.name not in heavy and ".migrations" not in module.name and "__" not in module.name:
        importlib.import_module(module.name)
sys.argv = ["lyra", "voice", "train"]
lyra.cli.main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.startswith("lyra: Training needs Lyra's `voice` extra"), done.stderr


def test_a_chat_is_held_out_whole():
    learn, held = split(EXAMPLES)
    assert len(learn) + len(held) == 30 and 3 <= len(held) <= 6
    assert not {e.group for e in learn} & {e.group for e in held}
    one_chat = [replace(example, group="one") for example in EXAMPLES]
    assert split(one_chat) == (one_chat[:-3], one_chat[-3:])


def test_names_and_numbers_are_counted():
    cases = [("when?", "Meet Ana and Bo at 5, room 12.", "Ana is there at 5, room 13.")]
    assert survival(cases) == Survival(2, 1, 2, 1, 1, 1, 0)


def test_the_loss_is_of_the_reply_alone(tiny):
    import torch
    import transformers

    from lyra.voice.pupil import Pupil

    pupil = Pupil(tiny, Plan())
    tokens, reply = example = encode(pupil.tokenizer, EXAMPLES[7], 100)
    assert pupil.tokenizer.decode(tokens[-reply:]) == "it is 7<end>"
    labels = [-100] * (len(tokens) - reply) + tokens[-reply:]
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny)
    wanted = model(torch.tensor([tokens]), labels=torch.tensor([labels])).loss.item()
    assert pupil.learn([example], 0.0) == pytest.approx(wanted, abs=1e-4)


def test_a_stopped_run_goes_on_unless_its_examples_changed(tiny, tmp_path_factory):
    from lyra.voice import training

    asked = Plan(steps=5, batch=2, rate=0.01, checkpoint_every=2, probes=1)

    def run(folder, examples=EXAMPLES, stop=None):
        def tell(news):
            told.append(news)
            if stop and news.startswith(stop):
                raise InterruptedError

        told = []
        report = training.train(examples, tiny, asked, folder, lambda s: [user(s.said)], tell)
        return report, "Going on from step 2." in told

    whole, _ = run(folder := tmp_path_factory.mktemp("voice"))
    assert whole.trained.loss < whole.base.loss
    changed = [replace(example, reply="other") for example in EXAMPLES]
    for examples in (EXAMPLES, changed):
        with pytest.raises(InterruptedError):
            run(folder, stop="Step 3")
        report, resumed = run(folder, examples)
        same = report.trained.loss == pytest.approx(whole.trained.loss, abs=1e-5)
        assert resumed == same == (examples is EXAMPLES)
        assert not list(folder.glob("checkpoint-*"))


def test_a_voice_is_trained_listed_kept_and_removed(tiny, voice, api, model, home, tmp_path):
    model.script("Biscuit is a fine name.")
    turn = say(api, "My dog is called Biscuit")["turn_id"]
    post(api, f"/api/turns/{turn}/rating", value=1)
    train = ("train", "--base", tiny, "--steps", 1, "--probes", 1, "--longest", 9000)
    with pytest.raises(InvalidInput, match="needs 20 replies, and there are 1"):
        voice(*train, "--no-starter")
    rows = [[*e.prompt, {"role": "assistant", "content": e.reply}] for e in EXAMPLES]
    (data := tmp_path / "data.json").write_text(json.dumps([{"messages": row} for row in rows]))
    shown = voice(*train, "--no-starter", "--data", data)
    assert shown.index("cannot convert") < shown.index("Step 1 of 1")
    assert "1 liked, 30 from files" in shown and "Held-out loss" in shown and "Names kept" in shown
    made = Shelf(home, api.app.owner.id).get("lyra")
    assert made.seen.turns == {turn} and (made.adapter / "adapter_model.safetensors").is_file()
    assert "Biscuit" not in (made.folder / "voice.json").read_text()

    with pytest.raises(Conflict, match="--replace"):
        voice(*train)
    (broken := tmp_path / "broken").mkdir()
    for file in tiny.iterdir():
        (broken / file.name).write_bytes(file.read_bytes()[: 99 if "safe" in file.name else None])
    with pytest.raises(InvalidInput, match="cannot be used as a base model"):
        voice(*train, "--replace", "--base", broken)
    assert "liked replies: 1" in voice("list")
    with api.app.store.write() as db:
        choice.put(db, api.app.owner, choice.Choice("lyra", "lyra.gguf", alone=True))
    shown = voice(*train, "--no-starter", "--data", data, "--replace")
    assert "The usual one speaks again" in shown
    voice("remove", "lyra", "--yes")
    assert "no voices yet" in voice("list")


def test_a_base_is_checked_before_its_weights_are_fetched(monkeypatch, tmp_path):
    with standing_in(monkeypatch, tmp_path / "hf") as hub:
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
            hub.add("a/plain", name, b"{}")
            hub.add("a/chat", name, b'{"chat_template": "x", "model_type": "qwen2"}')
        hub.add("a/packed", "model.gguf", b"GGUF")
        for name, message in (
            ("a/plain", "no chat template"),
            ("a/packed", "GGUF files cannot be trained"),
            ("no such thing", "neither a folder nor a hub name"),
            (str(tmp_path), "lacks config.json"),
        ):
            with pytest.raises(InvalidInput, match=message):
                base.find(name, tmp_path)
        found = base.find("a/chat", tmp_path)
        assert "qwen2" in found.why_unconvertible() and not list(tmp_path.rglob("*.safetensors"))
        with found.folder() as folder:
            assert b"qwen2" in (folder / "model.safetensors").read_bytes()


def test_voices_are_an_accounts_own_and_go_with_it(api, home, clock):
    ana = accounts.add(api.app.store, "ana", clock())
    mine, hers = Shelf(home, api.app.owner.id), Shelf(home, ana.id)
    for shelf, name in ((mine, "warm"), (hers, "dry")):
        with shelf.workbench(name) as bench:
            with pytest.raises(Conflict, match="being trained"):
                shelf.remove(name)
            shelf.put(Voice(name, bench, "a/b", {}, {}, clock(), Seen()))
    with pytest.raises(NotFound, match="There are: warm"):
        mine.get("dry")
    with pytest.raises(InvalidInput, match="name is 1 to 40"):
        mine.get(f"../{ana.id}/dry")
    api.app.remove_account(ana)
    assert not hers.root.exists() and mine.names() == ["warm"]
