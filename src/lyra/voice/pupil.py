"""A base model with a LoRA on it. This is the module that needs PyTorch."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from lyra.voice.encoding import Encoded, prompt_tokens
from lyra.voice.plan import Plan
from lyra.voice.shapes import Chat

LONGEST_SAID = 80  # tokens


class Pupil:
    def __init__(self, base: Path, plan: Plan) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(plan.seed)
        self.device = str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        halves = self.device == "cuda" and torch.cuda.is_bf16_supported()
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(base)
        model: Any = transformers.AutoModelForCausalLM.from_pretrained(
            base, dtype=torch.bfloat16 if halves else torch.float32
        )
        lora = peft.LoraConfig(r=plan.rank, lora_alpha=2 * plan.rank, target_modules="all-linear")
        self._model: Any = peft.get_peft_model(model.to(self.device), lora)
        self._learnt = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        self._optimizer = torch.optim.AdamW(self._learnt.values(), weight_decay=0.0)

    def learn(self, batch: Sequence[Encoded], rate: float) -> float:
        """One step. Examples go one at a time, which needs no padding and little memory."""
        self._model.train()
        tokens, total = sum(example.reply for example in batch), 0.0
        for example in batch:
            loss = self._loss(example) / tokens
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._learnt.values(), 1.0)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def loss(self, examples: Sequence[Encoded], *, base: bool = False) -> float:
        """For each token of the replies."""
        self._model.eval()
        with torch.no_grad(), self._model.disable_adapter() if base else nullcontext():
            total = sum(float(self._loss(example)) for example in examples)
        return total / sum(example.reply for example in examples)

    def say(self, prompts: Sequence[Chat], *, base: bool = False) -> list[str]:
        """The likeliest words, so that a run can be repeated."""
        self._model.eval()
        end = self.tokenizer.eos_token_id
        rows = [prompt_tokens(self.tokenizer, prompt) for prompt in prompts]
        width = max(map(len, rows))
        ids = [[end] * (width - len(row)) + row for row in rows]
        mask = [[0] * (width - len(row)) + [1] * len(row) for row in rows]
        with torch.no_grad(), self._model.disable_adapter() if base else nullcontext():
            said = self._model.generate(
                input_ids=torch.tensor(ids, device=self.device),
                attention_mask=torch.tensor(mask, device=self.device),
                max_new_tokens=LONGEST_SAID,
                do_sample=False,
                pad_token_id=end,
            )
        return [self.tokenizer.decode(row[width:], skip_special_tokens=True) for row in said]

    def keep(self, file: Path, step: int) -> None:
        state = {"step": step, "lora": self._learnt, "optimizer": self._optimizer.state_dict()}
        torch.save(state, part := file.with_suffix(".part"))
        part.replace(file)

    def resume(self, file: Path) -> int:
        state = torch.load(file, map_location=self.device, weights_only=True)
        self._model.load_state_dict(state["lora"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        return int(state["step"])

    def save(self, folder: Path) -> None:
        self._model.save_pretrained(folder, save_embedding_layers=False)

    def _loss(self, example: Encoded) -> Any:
        """Summed over the reply alone; the prompt's logits are never even made."""
        ids = torch.tensor([example.tokens], device=self.device)
        made = self._model(input_ids=ids[:, :-1], logits_to_keep=example.reply, use_cache=False)
        wanted = ids[0, -example.reply :]
        return torch.nn.functional.cross_entropy(made.logits[0].float(), wanted, reduction="sum")
