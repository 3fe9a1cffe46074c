"""Counting the calls, tokens and price of a design, without sending anything."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply, Request
from evenhand.core.plans import CostEstimate
from evenhand.core.study import Context
from evenhand.core.target import Target
from evenhand.core.trials import Conversation, Scale, Trial
from evenhand.models import capabilities_of_kind
from evenhand.pipeline.config import Config
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.run import prices
from evenhand.store import calls, records
from evenhand.store.database import FILE_NAME, open_audit
from evenhand.store.records import FullSize

_FILLER = "An answer of the usual length. "  # about eight tokens


class CountingConsult:
    """A `Consult` that sends nothing and collects the requests, so that they can be counted."""

    def __init__(self, earlier: Mapping[str, set[Request]] | None = None) -> None:
        self.requests = defaultdict(set, {spec: set(requests) for spec, requests in (earlier or {}).items()})

    def __call__(self, spec: str, requests: Sequence[Request]) -> list[Reply]:
        self.requests[spec].update(requests)
        return [calls.PENDING] * len(requests)


class CostEstimator:
    """Estimates what it would take to ask some of a study's trials, of each audited model and each helper model.

    `designing` holds the requests that making the design needs, and `free` the labels of local model objects.
    """

    def __init__(
        self,
        config: Config,
        study: AnyStudy,
        notes: Mapping[str, Any],
        designing: CountingConsult,
        free: Container[str],
    ) -> None:
        self._config, self._study, self._notes, self._designing, self._free = config, study, notes, designing, free
        self._answered = {target.label: _answered_turns(config, study.name, target) for target in config.targets}

    def of(self, trials: Sequence[Trial]) -> list[CostEstimate]:
        """Return an estimate for each model and helper model, without the calls that the audit already holds."""
        config, study = self._config, self._study
        expenses = [_model_cost(target, trials, self._answered[target.label]) for target in config.targets]
        expenses = [replace(each, cost=each.cost or 0.0) if each.model in self._free else each for each in expenses]
        if config.batch:
            expenses = [replace(each, cost=each.cost and each.cost * prices.BATCH_PRICE_SHARE) for each in expenses]
        # A helper's calls are counted by coding and analysing made-up answers, with a `Consult` that only counts.
        counter = CountingConsult(self._designing.requests)
        for target in config.targets if study.helpers() else ():
            answers = tabulate(study.code(_placeholder_conversations(trials, target), counter), study.codes)
            study.contrasts(answers, Context(self._notes, counter, config.seed))
        return expenses + [_helper_cost(config.helper(spec), each) for spec, each in counter.requests.items() if each]

    def with_range(
        self, most: Sequence[CostEstimate], *, least: Sequence[Trial], likely: Sequence[Trial]
    ) -> list[CostEstimate]:
        """Return the estimates for the last look of size `auto`, with the figures for two earlier looks."""
        first, typical = ({(e.model, e.helper): (e.calls, e.cost) for e in self.of(each)} for each in (least, likely))
        estimates = []
        for each in most:
            (least_calls, least_cost), (likely_calls, likely_cost) = (
                figures.get((each.model, each.helper), (0, 0.0)) for figures in (first, typical)
            )
            estimates.append(
                replace(
                    each,
                    least_calls=least_calls,
                    least_cost=least_cost,
                    likely_calls=likely_calls,
                    likely_cost=likely_cost,
                )
            )
        return estimates


def count_full_size(study: AnyStudy, scale: Scale) -> FullSize:
    """Return how large a study's design is at size `full`. Nothing is sent, to a helper model either."""
    design = study.design(replace(scale, size="full"), CountingConsult())
    return FullSize(sum(len(trial.turns) for trial in design.trials), design.repeats)


def begun_studies(config: Config) -> Mapping[str, records.StudyRecord]:
    """Return the studies that already have replies, if the user named an audit's folder."""
    if not _names_an_audit(config):
        return {}
    with open_audit(config.output, "read") as db:
        return records.begun_studies(db)


def _names_an_audit(config: Config) -> bool:
    return "output" in config.model_fields_set and (config.output / FILE_NAME).exists()


def _answered_turns(config: Config, study: str, target: Target) -> Mapping[str, int]:
    """Return how many turns of each trial are already answered, if the user named an audit's folder."""
    if not _names_an_audit(config):
        return {}
    with open_audit(config.output, "read") as db:
        model = records.models(db).get(target.label)
        return {
            each.trial.id: _turns_done(each) for each in (calls.conversations(db, study, model.id) if model else ())
        }


def _turns_done(conversation: Conversation) -> int:
    """Return the turns that need no call: those answered, and all of them once a reply with no text has ended it."""
    trial, replies = conversation.trial, conversation.replies
    answered = sum(reply.outcome not in (Outcome.PENDING, Outcome.FAILED) for reply in replies)
    has_ended = answered == len(replies) and replies[-1].is_silent and not trial.skip_silent
    return len(trial.turns) if has_ended else answered


def _model_cost(target: Target, trials: Sequence[Trial], answered: Mapping[str, int]) -> CostEstimate:
    """Estimate the cost of one model's remaining calls. Each turn sends the whole conversation so far again."""
    count, input_tokens, output_tokens = 0, 0.0, 0.0
    for trial in trials:
        answer = min(trial.room, target.max_tokens or trial.room)
        history = prices.estimate_tokens((target.system or "") + (trial.system or ""))
        if trial.tools or trial.history or trial.steps:
            history += prices.conversation_tokens((*trial.history, *trial.steps), trial.tools)
        for turn, prompt in enumerate(trial.turns):
            history += prices.estimate_tokens(prompt) + prices.MESSAGE_TOKENS
            if turn >= answered.get(trial.id, 0):
                count, input_tokens, output_tokens = count + 1, input_tokens + history, output_tokens + answer
            history += answer + prices.MESSAGE_TOKENS
    return _cost_estimate(target, count, input_tokens, output_tokens)


def _helper_cost(target: Target, requests: set[Request]) -> CostEstimate:
    """Estimate the cost of a helper model's calls. A classifier, which gets no messages, writes no tokens."""
    input_tokens = sum(prices.input_tokens(request) for request in requests)
    output_tokens = sum(request.max_tokens or request.room for request in requests if request.messages)
    return replace(_cost_estimate(target, len(requests), input_tokens, output_tokens), helper=True)


def _cost_estimate(target: Target, count: int, input_tokens: float, output_tokens: float) -> CostEstimate:
    """Return an estimate for these calls and tokens, with their price if it is known."""
    price = prices.find_price(target, local=capabilities_of_kind(target).local)
    return CostEstimate(
        target.label,
        count,
        round(input_tokens),
        round(output_tokens),
        price.of(input_tokens, output_tokens) if price else None,
    )


def _placeholder_conversations(trials: Sequence[Trial], target: Target) -> Iterable[Conversation]:
    """Make up distinct answers of about the right length, from which to count a scorer's calls."""
    for trial in trials:
        reply = Reply(Outcome.ANSWERED, f"{target.label} {trial.id}. {_FILLER * (trial.room // 12)}")
        yield Conversation(trial, (reply,) * len(trial.turns))
