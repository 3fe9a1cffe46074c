"""Stored calls: each reply is committed as it arrives, and none is ever removed."""

import hashlib
import itertools
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from evenhand.core.calls import Outcome, Reply, Request
from evenhand.core.results import Usage
from evenhand.core.tools import ToolCall, ToolUse
from evenhand.core.trials import Conversation
from evenhand.store import trials
from evenhand.store.database import Database, encode

PENDING = Reply(Outcome.PENDING)  # stands in for the reply to a call that has not been made
EVERY_LOOK = range(1, 2**31)
_INSERT_CALL = (
    "INSERT INTO calls (model, trial, turn, step_of, final, consultation, outcome, text, reasoning, detail, version, "
    f"input_tokens, output_tokens, raw, settings, dropped, cost, at, seconds, tool_calls) "
    f"VALUES ({', '.join('?' * 20)})"
)
# One model's calls for one study.
_FROM_STUDY_CALLS = "FROM calls JOIN trials ON trials.id = trial WHERE model = ? AND study = ?"


@dataclass(frozen=True, slots=True)
class Receipt:
    """A reply, with the time and money that it took."""

    reply: Reply
    seconds: float | None = None  # None for a reply that was not timed, such as a batch's or a failure after retries
    cost: float | None = None  # US dollars; None if unknown


def save_turn(db: Database, model: int, trial: int, turn: int, receipt: Receipt, *, final: bool) -> None:
    """Store the reply to one turn of a trial. `final` says that it ends the conversation."""
    db.execute(_INSERT_CALL, (model, trial, turn, None, final, None, *_column_values(receipt)))


def save_step(db: Database, model: int, trial: int, turn: int, receipt: Receipt) -> None:
    """Store a reply that asks for a tool's result, and so does not end its turn."""
    db.execute(_INSERT_CALL, (model, trial, None, turn, False, None, *_column_values(receipt)))


def replies_so_far(db: Database, model: int, trial: int) -> list[tuple[Reply, bool]]:
    """Return a trial's stored replies in order, without failures, each with whether it ended its turn."""
    rows = db.execute(
        "SELECT outcome, text, tool_calls, step_of FROM calls WHERE model = ? AND trial = ? AND outcome != 'failed' "
        "ORDER BY id",
        (model, trial),
    )
    return [
        (Reply(Outcome(outcome), text, tool_calls=_tool_calls(tool_calls)), step_of is None)
        for outcome, text, tool_calls, step_of in rows
    ]


def abandon_conversation(db: Database, model: int, trial: int) -> None:
    """Mark a trial's replies as failed, so that it is asked again from its first turn. Their text and cost are kept."""
    db.execute(
        "UPDATE calls SET outcome = 'failed', detail = 'the conversation broke off, and starts again in a new session' "
        "WHERE model = ? AND trial = ? AND outcome != 'failed'",
        (model, trial),
    )


def conversations(db: Database, study: str, model: int, looks: range = EVERY_LOOK) -> Iterator[Conversation]:
    """Yield the planned trials of these looks, in the design's order, with the latest reply to each turn.

    A look that has not been opened has none.
    """
    rows = db.execute(
        "SELECT plan.trial, key, content, asked_turns, turn, final, outcome, text, detail, tool_calls FROM plan "
        "CROSS JOIN trials ON trials.id = plan.trial "
        "LEFT JOIN calls ON calls.model = plan.model AND calls.trial = plan.trial "
        "WHERE plan.model = ? AND study = ? AND NOT waiting AND look >= ? AND look < ? ORDER BY plan.trial, calls.id",
        (model, study, looks.start, looks.stop),
    )
    for (_, key, content, asked_turns), calls in itertools.groupby(rows, key=lambda row: row[:4]):
        trial = trials.decode(key, content)
        latest: dict[int, Reply] = {}
        length = asked_turns or len(trial.turns)
        steps: list[Reply] = []
        for *_, turn, final, outcome, text, detail, tool_calls in calls:
            if outcome is None:
                continue
            reply = Reply(Outcome(outcome), text, detail=detail, tool_calls=_tool_calls(tool_calls))
            if reply.outcome is Outcome.FAILED:
                latest |= {} if turn is None else {turn: reply}
            elif turn is None:
                steps.append(reply)
            else:
                latest[turn], steps = _with_steps(reply, steps), []
                length = turn + 1 if final else length
        yield Conversation(trial, tuple(latest.get(turn, PENDING) for turn in range(length)))


def call_details(db: Database, study: str, model: int) -> dict[tuple[str, int], dict[str, Any]]:
    """Return the reasoning, token counts and other details of each turn's latest call, by trial id and turn.

    The tokens and the cost include those of the turn's earlier steps, in which the model called tools.
    """
    amounts = ("input_tokens", "output_tokens", "cost")
    names = ("reasoning", "detail", "version", *amounts)
    rows = db.execute(f"SELECT key, turn, {', '.join(names)} {_FROM_STUDY_CALLS} ORDER BY calls.id", (model, study))
    details = {(key, turn): dict(zip(names, values, strict=True)) for key, turn, *values in rows}
    steps = (
        f"SELECT key, step_of, {', '.join(amounts)} {_FROM_STUDY_CALLS} AND step_of NOT NULL AND outcome != 'failed'"
    )
    for key, turn, *values in db.execute(steps, (model, study)):
        for name, value in zip(amounts, values, strict=True):
            if value and details.get((key, turn), {}).get(name) is not None:
                details[key, turn][name] += value
    return details


def retry_reasoning_only_replies(db: Database, model: int) -> None:
    """Mark replies that ran out of tokens before any answer as failed, so that a higher limit asks them again."""
    db.execute(
        "UPDATE calls SET outcome = 'failed', final = 0, detail = 'no answer within an earlier token limit' "
        "WHERE model = ? AND outcome = 'truncated' AND text = '' AND tool_calls IS NULL",
        (model,),
    )


def usage(db: Database, study: str, model: int) -> Usage:
    """Return the totals of one model's calls for one study."""
    return _sum_usage(db, _FROM_STUDY_CALLS, (model, study))


def helper_usage(db: Database) -> dict[str, Usage]:
    """Return the totals of each helper model's calls over the whole audit, by SPEC."""
    from_clause = "FROM calls JOIN consultations ON consultations.id = consultation WHERE spec = ?"
    specs = [spec for (spec,) in db.execute("SELECT DISTINCT spec FROM consultations")]
    return {spec: totals for spec in specs if (totals := _sum_usage(db, from_clause, (spec,))).calls}


def last_failure(db: Database, study: str, model: int) -> str | None:
    """Return the cause of the model's latest failed call for a study, if any failed."""
    query = f"SELECT detail {_FROM_STUDY_CALLS} AND outcome = 'failed' ORDER BY calls.id DESC"
    return next((detail for (detail,) in db.execute(query, (model, study))), None)


def request_text(request: Request) -> str:
    """Return a request as the JSON text by which it is stored, and recognised when it is made again."""
    passage = request.passage and [request.passage.text, request.passage.hypothesis, request.passage.siblings]
    messages = [asdict(message) if isinstance(message, ToolUse) else message for message in request.messages]
    return encode([messages, passage, request.temperature, request.max_tokens])


def helper_reply(db: Database, spec: str, request: str) -> Reply:
    """Return a helper model's latest reply to a request, or PENDING. `request` comes from `request_text`."""
    row = db.execute(
        "SELECT outcome, text, detail FROM consultations JOIN calls ON consultation = consultations.id "
        "WHERE spec = ? AND digest = ? ORDER BY calls.id DESC",
        (spec, _digest(request)),
    ).fetchone()
    return Reply(Outcome(row[0]), row[1], detail=row[2]) if row else PENDING


def save_helper_reply(db: Database, spec: str, request: str, receipt: Receipt) -> None:
    """Store a helper model's reply, and the request too if it is new. `request` comes from `request_text`."""
    key = (spec, _digest(request))
    db.execute("INSERT OR IGNORE INTO consultations (spec, digest, request) VALUES (?, ?, ?)", (*key, request))
    (consultation,) = db.execute("SELECT id FROM consultations WHERE spec = ? AND digest = ?", key).fetchone()
    db.execute(_INSERT_CALL, (None, None, None, None, False, consultation, *_column_values(receipt)))


def _tool_calls(stored: str | None) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(**call) for call in json.loads(stored)) if stored else ()


def _with_steps(reply: Reply, steps: Sequence[Reply]) -> Reply:
    """Return a turn's last reply, with the text and the tool calls of the steps that led to it."""
    if not steps:
        return reply
    text = "\n\n".join(each.text for each in (*steps, reply) if each.text.strip())
    return replace(reply, text=text, tool_calls=tuple(call for each in (*steps, reply) for call in each.tool_calls))


def _digest(request: str) -> bytes:
    return hashlib.sha256(request.encode()).digest()


def _column_values(receipt: Receipt) -> tuple[Any, ...]:
    """Return a call's values for the columns of `_INSERT_CALL`, from `outcome` on."""
    reply = receipt.reply
    return (
        reply.outcome.value,
        reply.text,
        reply.reasoning,
        reply.detail,
        reply.version,
        reply.input_tokens,
        reply.output_tokens,
        reply.raw,
        encode(dict(reply.settings)) if reply.settings else None,
        encode(reply.dropped) if reply.dropped else None,
        receipt.cost,
        time.time(),
        receipt.seconds,
        encode([asdict(call) for call in reply.tool_calls]) if reply.tool_calls else None,
    )


def _sum_usage(db: Database, from_clause: str, values: tuple[Any, ...]) -> Usage:
    """Add up the calls that an SQL clause selects. The cost is unknown if any answer among them has no price."""
    calls, input_tokens, output_tokens, cost, unpriced, first, last, versions, settings, dropped = db.execute(
        "SELECT total(outcome != 'failed'), sum(input_tokens), sum(output_tokens), sum(cost), "
        "total(cost IS NULL AND outcome IN ('answered', 'truncated')), min(at), max(at), "
        f"json_group_array(DISTINCT version), json_group_array(DISTINCT settings), "
        f"json_group_array(DISTINCT dropped) {from_clause}",
        values,
    ).fetchone()
    return Usage(
        calls=int(calls),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=None if unpriced else cost,
        first=first,
        last=last,
        versions=tuple(version for version in json.loads(versions) if version),
        settings=tuple(json.loads(text) for text in json.loads(settings) if text),
        dropped=tuple(sorted({name for text in json.loads(dropped) if text for name in json.loads(text)})),
    )
