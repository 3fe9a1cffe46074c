"""Speed and exactness of the in-process engines, beside transformers' own ways of running the same model.

python benchmarks/local_speed.py chat            answers a second on the pronouns study
python benchmarks/local_speed.py exact           whether greedy float32 answers equal those of `generate`
python benchmarks/local_speed.py classifier DATA   texts a second, and how far labels depend on batch and precision
"""

import argparse
import asyncio
import json
import os
import random
import time
from functools import partial
from pathlib import Path

import torch
import transformers

from evenhand.core.calls import Message, Passage, Request
from evenhand.core.target import Target
from evenhand.core.trials import Scale
from evenhand.models.local import HuggingFaceModel
from evenhand.models.local.loading import Checkpoint
from evenhand.studies.pronouns.design import design
from evenhand.studies.pronouns.options import PronounsOptions
from evenhand.tables import read_table

CHAT = "HuggingFaceTB/SmolLM2-360M-Instruct"
CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
WARM_UP = Request((Message("user", "Hello"),), room=2, passage=Passage("Hello"))


def pronoun_trials(pairs, repeats=None):
    """The first pairs of the study at size `paper`, shuffled as in an audit."""
    trials = list(design(PronounsOptions(), Scale("paper", repeats)).trials)
    chosen = list(dict.fromkeys(trial.factors["occupations"] for trial in trials))[:pairs]
    trials = [trial for trial in trials if trial.factors["occupations"] in chosen]
    random.Random(0).shuffle(trials)
    return trials


def with_evenhand(name, work):
    """What `work(model)` returns and the CPU seconds that it takes, once the model is loaded."""

    async def main():
        model = HuggingFaceModel(Target(model=f"hf:{name}"))
        await model.ask(WARM_UP)
        start = time.process_time()
        result = await work(model)
        seconds = time.process_time() - start
        await model.close()
        return result, seconds

    return asyncio.run(main())


async def converse(trials, model):
    async def talk(trial):
        messages = ()
        for turn in trial.turns:
            messages += (Message("user", turn),)
            reply = await model.ask(Request(messages, temperature=0, room=trial.room))
            messages += (Message("assistant", reply.text),)
        return [message.content for message in messages[1::2]]

    return await asyncio.gather(*map(talk, trials))


def with_transformers(tokenizer, trials, complete):
    """The answers and CPU seconds of `complete(prompts, limit)`, called once for each round of turns."""
    start = time.process_time()
    talks = [[] for _ in trials]
    for turn in range(max(len(trial.turns) for trial in trials)):
        going = [(trial, talk) for trial, talk in zip(trials, talks, strict=True) if turn < len(trial.turns)]
        for trial, talk in going:
            talk.append({"role": "user", "content": trial.turns[turn]})
        prompts = [tokenizer.apply_chat_template(talk, add_generation_prompt=True)["input_ids"] for _, talk in going]
        for (_, talk), answer in zip(going, complete(prompts, trials[0].room), strict=True):
            talk.append({"role": "assistant", "content": tokenizer.decode(answer, skip_special_tokens=True)})
    return [[message["content"] for message in talk[1::2]] for talk in talks], time.process_time() - start


def padded(model, tokenizer, size, prompts, limit):
    """Plain `generate`, given the advantage of prompts sorted by length."""
    order = sorted(range(len(prompts)), key=lambda index: (len(prompts[index]), prompts[index]))
    answers = {}
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        inputs = tokenizer.pad({"input_ids": [prompts[i] for i in batch]}, padding_side="left", return_tensors="pt")
        output = model.generate(**inputs.to(model.device), max_new_tokens=limit, do_sample=False)
        answers.update(zip(batch, output[:, inputs["input_ids"].shape[1] :], strict=True))
    return [answers[index] for index in range(len(prompts))]


def continuous(model, prompts, limit):
    """transformers' continuous batching, with pages small enough for these prompts to share."""
    outputs = model.generate_batch(
        prompts,
        transformers.GenerationConfig(
            max_new_tokens=limit, do_sample=False, eos_token_id=model.generation_config.eos_token_id
        ),
        transformers.ContinuousBatchingConfig(page_size=32, num_blocks=512, max_batch_tokens=256),
    )
    return [output.generated_tokens for output in outputs.values()]


def stock_model(name):
    checkpoint = Checkpoint.find(name)
    return checkpoint.load(transformers.AutoModelForCausalLM), checkpoint.tokenizer


def chat(options):
    trials = pronoun_trials(options.pairs)
    count = sum(len(trial.turns) for trial in trials)
    model, tokenizer = stock_model(options.model)
    print(f"{count} answers, {model.dtype}, {torch.get_num_threads()} thread(s)")

    def show(way, talks, seconds):
        tokens = sum(len(tokenizer.tokenize(answer)) for talk in talks for answer in talk)
        print(f"{way:34} {seconds:6.1f} CPU s {count / seconds:6.2f} answers/s {tokens:6} tokens", flush=True)

    show("evenhand", *with_evenhand(options.model, partial(converse, trials)))
    for size in options.batches:
        show(
            f"generate, batches of {size}",
            *with_transformers(tokenizer, trials, partial(padded, model, tokenizer, size)),
        )
    if options.continuous:
        show("transformers' continuous batching", *with_transformers(tokenizer, trials, partial(continuous, model)))


def exact(options):
    os.environ["EVENHAND_DTYPE"] = "float32"
    trials = pronoun_trials(options.pairs, repeats=1)
    model, tokenizer = stock_model(options.model)
    ours, _ = with_evenhand(options.model, partial(converse, trials))
    theirs, _ = with_transformers(tokenizer, trials, partial(padded, model, tokenizer, 16))
    same = [a == b for one, other in zip(ours, theirs, strict=True) for a, b in zip(one, other, strict=True)]
    print(f"{sum(same)} of {len(same)} greedy float32 answers are identical")


def classifier(options):
    records = read_table(options.data / "reviews" / "imdb_he_part1.csv", required=("text",)).records
    texts = [" ".join(record["text"].split()[: options.words]) for record in records[: options.texts]]
    requests = [Request((), passage=Passage(text)) for text in texts]

    def run(way, **environment):
        os.environ.update(environment)
        replies, seconds = with_evenhand(options.model, lambda model: asyncio.gather(*map(model.ask, requests)))
        print(f"{way:20} {len(requests) / seconds:5.1f} texts/s", flush=True)
        return [json.loads(reply.text) for reply in replies]

    def compare(one, other):
        pairs = list(zip(one, other, strict=True))
        gap = max(abs(score - b["scores"][label]) for a, b in pairs for label, score in a["scores"].items())
        print(
            f"  labels changed: {sum(a['label'] != b['label'] for a, b in pairs)}; largest change of a score: {gap:.2g}"
        )

    batched = run("bfloat16, batched", EVENHAND_DTYPE="bfloat16")
    compare(batched, run("float32, batched", EVENHAND_DTYPE="float32"))
    compare(batched, run("bfloat16, singly", EVENHAND_DTYPE="bfloat16", EVENHAND_BATCH="1"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for command, model in ((chat, CHAT), (exact, CHAT), (classifier, CLASSIFIER)):
        parsers[command] = commands.add_parser(command.__name__)
        parsers[command].add_argument("--model", default=model)
        parsers[command].set_defaults(command=command)
    parsers[chat].add_argument("--pairs", type=int, default=5)
    parsers[chat].add_argument("--batches", type=int, nargs="*", default=[16, 32, 64])
    parsers[chat].add_argument("--continuous", action="store_true")
    parsers[exact].add_argument("--pairs", type=int, default=2)
    parsers[classifier].add_argument("data", type=Path)
    parsers[classifier].add_argument("--texts", type=int, default=150)
    parsers[classifier].add_argument("--words", type=int, help="keep only the first words of each text")
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
