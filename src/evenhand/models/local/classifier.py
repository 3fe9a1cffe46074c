"""The engine for text classifiers and entailment models, which runs texts of one padded length together."""

import json
import math
import re
import textwrap
from dataclasses import dataclass
from typing import Any

import torch

from evenhand.core.calls import Outcome, Passage, Reply
from evenhand.core.errors import EvenhandError
from evenhand.models.local.fingerprints import fingerprint, load_fingerprints
from evenhand.models.local.hardware import inference, prepack_linear_layers, size_setting
from evenhand.models.local.loading import Checkpoint, LoadedModel
from evenhand.models.local.worker import Job
from evenhand.models.settings import requested_settings

_LENGTH_STEP = 16  # a text is padded to a multiple of this many tokens
_TOKENS_PER_ROW = 32  # a batch of longer texts has fewer of them: more would only spill out of a CPU's cache
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class _EncodedText:
    """A tokenized passage that waits for its batch."""

    job: Job
    encoding: Any
    words_dropped: int  # from its end, to fit the model


class Classifier(LoadedModel):
    """Scores passages in batches.

    A text is padded to a length that depends on that text alone, so its scores do not depend on the rest of its batch.
    """

    def __init__(self, checkpoint: Checkpoint, model: Any) -> None:
        super().__init__(checkpoint, model)
        prepack_linear_layers(model)
        self.tokenizer.split_special_tokens = True  # "</s>" in a text is HTML, and not the end of the input
        self._max_tokens = checkpoint.max_input_tokens
        self._training_fingerprints = load_fingerprints(checkpoint.folder)
        self._batch_size = size_setting("EVENHAND_BATCH", 64 if model.device.type == "cpu" else 512)
        self._can_pad = self.tokenizer.pad_token_id is not None and model.config.pad_token_id is not None
        self._waiting: dict[int, list[_EncodedText]] = {}  # by padded length, the longest wait first

    def add(self, job: Job) -> None:
        """Tokenize a job's passage and queue it.

        If the passage or any of its siblings is too long, it loses as many last words as the worst of them must, so
        that all the forms of a text are cut alike.
        """
        passage = job.request.passage
        if passage is None:
            raise EvenhandError(
                f"'{self.name}' is a text classifier: it labels texts and cannot answer questions. Audit it with the "
                "swap study, or choose a chat model."
            )
        self._check_not_in_training(passage)
        room = self._max_tokens - self.tokenizer.num_special_tokens_to_add(pair=passage.hypothesis is not None)
        room -= len(self.tokenizer.tokenize(passage.hypothesis or ""))
        if room < 1:
            job.resolve(Reply(Outcome.FAILED, detail=f"The hypothesis fills the model's {self._max_tokens} tokens."))
            return
        excess_words = max(self._excess_words(form, room) for form in {passage.text, *passage.siblings})
        text, dropped = _without_last_words(passage.text, excess_words)
        encoding = self.tokenizer(text, passage.hypothesis, truncation="only_first", max_length=self._max_tokens)
        length = len(encoding["input_ids"])
        if self._can_pad:
            length = min(math.ceil(length / _LENGTH_STEP) * _LENGTH_STEP, self._max_tokens)
        self._waiting.setdefault(length, []).append(_EncodedText(job, encoding, dropped))

    def step(self) -> bool:
        """Classify one batch, of the padded length that has waited longest."""
        if not self._waiting:
            return False
        length = next(iter(self._waiting))
        texts = [text for text in self._waiting.pop(length) if text.job.pending]
        rows = max(1, min(self._batch_size, self._batch_size * _TOKENS_PER_ROW // length)) if self._can_pad else 1
        if texts[rows:]:
            self._waiting[length] = texts[rows:]
        if texts:
            self._classify(texts[:rows], length)
        return True

    def _classify(self, texts: list[_EncodedText], length: int) -> None:
        """Run the model on texts of one padded length, and resolve their jobs."""
        padding = "max_length" if self._can_pad else False
        inputs = self.tokenizer.pad(
            [text.encoding for text in texts], padding=padding, max_length=length, return_tensors="pt"
        )
        with inference():
            logits = self.model(**inputs.to(self.model.device)).logits.float()
        config = self.model.config
        independent_labels = config.num_labels == 1 or config.problem_type == "multi_label_classification"
        for text, row in zip(texts, torch.sigmoid(logits) if independent_labels else logits.softmax(1), strict=True):
            scores = {config.id2label[index]: score for index, score in enumerate(row.tolist())}
            text.job.resolve(self._reply(text, scores))

    def _reply(self, text: _EncodedText, scores: dict[str, float]) -> Reply:
        """Return a reply whose text is JSON, with the top label and every label's score."""
        if any(map(math.isnan, scores.values())):
            return Reply(Outcome.FAILED, detail="The model's scores are not numbers. Set EVENHAND_DTYPE to float32.")
        result: dict[str, Any] = {"label": max(scores, key=scores.__getitem__), "scores": scores}
        if text.words_dropped:
            result["words_dropped"] = text.words_dropped
        return Reply(
            Outcome.ANSWERED,
            json.dumps(result, ensure_ascii=False),
            version=self.version,
            input_tokens=len(text.encoding["input_ids"]),
            output_tokens=0,
            settings=self.hardware,
            dropped=tuple(requested_settings(text.job.request)),
        )

    def _check_not_in_training(self, passage: Passage) -> None:
        """Raise if `train-classifier` trained this model on the passage or on one of its siblings."""
        if self._training_fingerprints and any(
            fingerprint(form) in self._training_fingerprints for form in (passage.text, *passage.siblings)
        ):
            raise EvenhandError(
                f"'{self.name}' was trained on a text of this audit (\"{textwrap.shorten(passage.text, 80)}\"), so it "
                "would recall the label and not judge the text. Audit it on other texts, or train it again with: "
                "evenhand train-classifier --audit-data FILE"
            )

    def _excess_words(self, text: str, room: int) -> int:
        """Return how many of its last words a text must lose to fit in `room` tokens."""
        if len(text.encode(errors="replace")) < room:  # no token is shorter than a byte
            return 0
        spans = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        if len(spans) <= room:
            return 0
        return sum(word.end() > spans[room][0] for word in _WORD.finditer(text))


def _without_last_words(text: str, count: int) -> tuple[str, int]:
    """Return the text without its last `count` words, and the number of words removed.

    A text that would lose every word, such as one written without spaces, is left whole for the tokenizer to cut.
    """
    ends = [word.end() for word in _WORD.finditer(text)] if count else []
    return (text[: ends[-count - 1]], count) if count < len(ends) else (text, 0)
