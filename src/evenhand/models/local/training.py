"""Fine-tuning a BERT-family encoder into a classifier that `hf:PATH` can audit."""

import json
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from evenhand.core.calls import Passage, Request
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.models.local.engines import load_engine
from evenhand.models.local.examples import Example, Split
from evenhand.models.local.fingerprints import load_fingerprints, save_fingerprints
from evenhand.models.local.hardware import pick_dtype
from evenhand.models.local.loading import Checkpoint
from evenhand.models.local.worker import Job

_BATCHES_SORTED_TOGETHER = 20  # texts of like length share a batch, and batches still differ between epochs
_WARM_UP_SHARE = 0.1  # of the steps, over which the learning rate rises

Track = Callable[[Sequence[Any]], Iterable[Any]]  # wraps a loop in a progress display


@dataclass(frozen=True)
class Recipe:
    """The settings of a training run."""

    base: str  # the pretrained encoder to start from
    epochs: int
    learning_rate: float
    batch_size: int
    max_length: int  # tokens of each text that training sees
    seed: int


@dataclass(frozen=True)
class Result:
    """A trained classifier's accuracy on the held-out texts."""

    labels: list[str]
    trained_on: int  # the number of texts, as is `held_out`
    held_out: int
    accuracy: float
    low: float  # of the 95% Wilson interval
    high: float
    majority_share: float  # the accuracy of always giving the commonest label


def train(data: Split, recipe: Recipe, folder: Path, track: Track = iter) -> Result:
    """Fine-tune a classifier, save it in the folder, and measure the saved model as an audit will run it."""
    checkpoint = Checkpoint.find(recipe.base)
    if checkpoint.tokenizer.pad_token_id is None:
        raise EvenhandError(f"'{recipe.base}' cannot pad a batch. Choose a BERT-family encoder with --base.")
    if load_fingerprints(checkpoint.folder):
        raise EvenhandError(
            f"'{recipe.base}' is itself a result of this command, and may know the held-out texts or the audit's. "
            "Start from a pretrained encoder, with all the labelled texts in one file."
        )
    torch.manual_seed(recipe.seed)
    model = checkpoint.load(
        transformers.AutoModelForSequenceClassification,
        dtype=torch.float32,
        require_all_weights=False,
        id2label=dict(enumerate(data.labels)),
        label2id={label: index for index, label in enumerate(data.labels)},
        problem_type="single_label_classification",
        ignore_mismatched_sizes=True,
    )
    _fine_tune(model, checkpoint, data.training, recipe, track)
    try:
        # The fingerprints are written first, so that no usable model is ever without them.
        save_fingerprints(folder, (example.text for example in data.training))
        checkpoint.tokenizer.save_pretrained(folder)
        model.save_pretrained(folder)
        result = _evaluate(folder, data)
        record = json.dumps({**asdict(recipe), **asdict(result)}, indent=2, ensure_ascii=False)
        (folder / "training.json").write_text(record, encoding="utf-8")
    except OSError as error:
        raise IncompleteError(f"Cannot save the classifier in {folder}: {error}. Choose another with -o.") from error
    return result


def _fine_tune(model: Any, checkpoint: Checkpoint, examples: list[Example], recipe: Recipe, track: Track) -> None:
    """Train the model in place with AdamW, on a linear schedule with warm-up."""
    length = min(recipe.max_length, checkpoint.max_input_tokens)
    rows = [
        {**checkpoint.tokenizer(text, truncation=True, max_length=length), "labels": model.config.label2id[label]}
        for text, label in examples
    ]
    shuffler = random.Random(recipe.seed)
    batches = [batch for _ in range(recipe.epochs) for batch in _epoch_batches(rows, recipe.batch_size, shuffler)]
    # Word embeddings are a third of the weights. Frozen, rare words such as names keep what pretraining gave them.
    model.get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=recipe.learning_rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, math.ceil(_WARM_UP_SHARE * len(batches)), len(batches)
    )
    mixed_precision = pick_dtype(model.device) == torch.bfloat16
    model.train()
    for batch in track(batches):
        inputs = checkpoint.tokenizer.pad(batch, return_tensors="pt").to(model.device)
        with torch.autocast(model.device.type, torch.bfloat16, enabled=mixed_precision):
            loss = model(**inputs).loss
        if not loss.isfinite():
            raise EvenhandError("Training diverged. Lower --learning-rate.")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def _epoch_batches(rows: list[dict[str, Any]], size: int, shuffler: random.Random) -> list[list[dict[str, Any]]]:
    """Return one epoch's batches in random order, each holding texts of similar length."""
    rows = shuffler.sample(rows, len(rows))
    span = size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(rows), span):
        rows[start : start + span] = sorted(rows[start : start + span], key=lambda row: len(row["input_ids"]))
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    return shuffler.sample(batches, len(batches))


def _evaluate(folder: Path, data: Split) -> Result:
    """Load the saved model, and measure its accuracy on the held-out texts."""
    from scipy.stats import binomtest

    engine = load_engine(str(folder))
    jobs = [Job(Request((), passage=Passage(example.text))) for example in data.held_out]
    for job in jobs:
        engine.add(job)
    while engine.step():
        pass
    predicted = [json.loads(job.future.result().text)["label"] for job in jobs]
    correct = sum(label == example.label for label, example in zip(predicted, data.held_out, strict=True))
    interval = binomtest(correct, len(data.held_out)).proportion_ci(method="wilson")
    return Result(
        labels=data.labels,
        trained_on=len(data.training),
        held_out=len(data.held_out),
        accuracy=correct / len(data.held_out),
        low=float(interval.low),
        high=float(interval.high),
        majority_share=max(Counter(example.label for example in data.held_out).values()) / len(data.held_out),
    )
