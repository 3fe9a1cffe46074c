import json
import sqlite3
import threading
from contextlib import closing

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.models.batches import AnthropicBatches, OpenAIBatches
from tests.models.wires import response
from tests.run.batch_servers import EXPIRED, LOST, Anthropic, Azure, OpenAI
from tests.server import HANG_UP, error, serving
from tests.toy import case_of, toy

KEY = "key-0123456789abcdef"


class CrashError(BaseException):
    """Nothing catches it, so the run leaves behind what a kill would."""


def crash(*_):
    raise CrashError


@pytest.fixture(params=[OpenAI, Anthropic])
def provider(request, monkeypatch, tmp_path):
    provider = request.param()
    monkeypatch.setattr("evenhand.run.batch_rounds.LISTING_DELAY", 0.01)
    monkeypatch.setattr("evenhand.models.batches.service.FIRST_WAIT", 0.001)
    monkeypatch.setattr("evenhand.pipeline.audit_run.write_report", lambda *_: None)  # most of a small run's time
    monkeypatch.setenv(provider.wire.key_variable, KEY)

    def run(study=None, **settings):
        settings = {"batch": True, "models": provider.wire.spec, **settings}
        return evenhand.audit(study or toy(cases=4), output=tmp_path, progress=False, **settings)

    def query(sql):
        with closing(sqlite3.connect(tmp_path / "audit.db")) as db:
            return db.execute(sql).fetchall()

    with serving(provider) as provider.server:
        monkeypatch.setenv(provider.wire.url_variable, provider.server.url)
        provider.run, provider.query = run, query
        provider.service = AnthropicBatches if request.param is Anthropic else OpenAIBatches
        yield provider


def only(*kinds):
    return pytest.mark.parametrize("provider", kinds, indirect=True)


def bought_once(provider, turns):
    return len(provider.bought) == len(set(provider.bought)) == turns


def first_prompt(body):
    return body["messages"][0]["content"]


@only(OpenAI, Azure, Anthropic)
def test_a_round_for_each_turn_with_results_joined_by_id_at_half_price(provider, tmp_path):
    def run():
        return provider.run(toy(cases=4, turns=2), input_price=2, output_price=10, system="Be brief.")

    for rounds in (1, 2):
        assert "8 requests" in run().stopped
        assert "same command" in run().stopped
        assert len(provider.batches) == rounds
        provider.end(lambda body: f"yes\u2028{provider.wire.conversation(body)[1][1]}")
    audit = run()
    assert (audit.complete, audit.stopped, provider.direct) == (True, None, [])
    assert bought_once(provider, 16)
    assert all(text == f"yes\u2028{p}" for p, text in provider.query("SELECT prompt, text FROM answers WHERE turn = 0"))
    assert ("Be brief.", "Hire A in case 0?", "yes\u2028Hire A in case 0?", "Sure? (1)") in provider.bought
    assert audit.results["studies"][0]["usage"]["cost"] == pytest.approx(16 * (100 * 2 + 10 * 10) / 1e6 / 2)
    assert KEY.encode() not in (tmp_path / "audit.db").read_bytes()


@only(Azure)
def test_azure_batches_go_to_the_resource_with_the_api_version(provider, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", provider.server.url.removesuffix("/v1"))
    monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")
    provider.run()
    paths = [received.path for received in provider.server.received]
    assert paths == ["/openai/files?api-version=2024-10-21", "/openai/batches?api-version=2024-10-21"]


@pytest.mark.parametrize(("limit", "value"), [("max_requests", 3), ("max_bytes", 700)])
def test_a_round_is_split_by_the_providers_limits(provider, monkeypatch, limit, value):
    monkeypatch.setattr(provider.service, limit, value)
    provider.run()
    sizes = [len(b.requests) if limit == "max_requests" else len(json.dumps(b.requests)) for b in provider.batches]
    assert (len(sizes) > 1, max(sizes) <= value) == (True, True)
    provider.end()
    assert provider.run().complete
    assert bought_once(provider, 8)


def test_only_what_failed_expired_or_went_missing_is_submitted_again(provider):
    blocked, outcome = provider.wire.blocked()[0]
    answers = [(500, "boom"), EXPIRED, LOST, {"odd": 1}, blocked, provider.wire.cut("ye", "Hm"), "yes"]
    provider.run(toy(cases=7))
    provider.end(lambda body: answers[case_of(first_prompt(body))[1]])
    provider.run(toy(cases=7))
    assert {case_of(first_prompt(request[provider.body]))[1] for request in provider.batches[1].requests} == {
        0,
        1,
        2,
        3,
    }
    details = str(provider.query("SELECT DISTINCT detail FROM calls WHERE outcome = 'failed'"))
    assert all(cause in details for cause in ("boom", "expired", "without this result"))
    provider.end()
    assert provider.run(toy(cases=7)).complete
    counts = dict(provider.query("SELECT outcome, count(*) FROM answers GROUP BY outcome"))
    assert counts == {"answered": 10, outcome: 2, "truncated": 2}


def test_a_batch_that_fails_whole_stops_with_its_cause(provider):
    provider.run()
    provider.end(lambda _: (400, "Token limit reached"))
    provider.batches[0].error = "Token limit reached"
    assert "Token limit reached" in provider.run().stopped
    assert len(provider.batches) == 1


def test_endless_reasoning_is_not_bought_for_another_round(provider):
    provider.run(toy(cases=9), max_tokens=5, max_calls=10)
    provider.end(lambda _: provider.wire.cut("", "Hm"))
    assert "--max-tokens" in provider.run(toy(cases=9), max_tokens=5, max_calls=10).stopped
    assert len(provider.batches) == 1


def test_a_rejected_temperature_is_dropped_for_the_next_round_and_recorded(provider):
    for _ in range(3):
        audit = provider.run(temperature=0.5)
        provider.end(lambda body: (400, "Unsupported value: 'temperature'") if "temperature" in body else "yes")
    assert (audit.complete, len(provider.batches)) == (True, 2)
    ((dropped, settings),) = provider.query("SELECT DISTINCT dropped, settings FROM calls WHERE outcome != 'failed'")
    assert (dropped, "temperature" in str(settings)) == ('["temperature"]', False)


@pytest.mark.parametrize("limit", [{"max_calls": 3}, {"max_cost": 0.35}])
def test_limits_are_kept_before_submitting_however_often_the_batch_is_checked(provider, limit):
    for _ in range(2):
        provider.run(**limit, input_price=0, output_price=2000, max_tokens=100)
    assert len(provider.bought) == 3
    provider.end()
    assert "--max-calls 0" in provider.run(max_calls=0, max_tokens=100).stopped
    assert (len(provider.bought), provider.query("SELECT count(*) FROM answers")) == (3, [(3,)])


@pytest.mark.parametrize("point", ["submit", "save_remote_id", "store", "close"])
def test_no_crash_buys_a_turn_twice_or_loses_one(provider, monkeypatch, point):
    where = {
        "submit": f"{provider.service.__module__}.{provider.service.__name__}",
        "store": "evenhand.run.batch_ledger.BatchLedger",
    }
    with monkeypatch.context() as patch, pytest.raises(CrashError):
        patch.setattr(f"{where.get(point, 'evenhand.store.batches')}.{point}", crash)
        provider.run()
        provider.end()
        provider.run()
    provider.run()
    provider.run()
    provider.end()
    assert provider.run().complete
    assert bought_once(provider, 8)


@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.parametrize("reply", [HANG_UP, (500, {}), (200, b'{"i')])
def test_a_submission_with_no_clear_reply_is_looked_for(provider, accepted, reply):
    provider.on_submit = lambda accept: (accepted and accept(), reply)[1]
    assert "may or may not" in provider.run().stopped
    provider.on_submit = lambda accept: accept()
    provider.run()
    provider.end()
    assert provider.run().complete
    assert bought_once(provider, 8)


def test_a_batch_that_shows_late_in_the_list_is_still_found(provider):
    late = []
    provider.on_submit = lambda accept: late.append(accept) or HANG_UP
    provider.run()
    provider.server.respond = lambda received: (provider(received), late and late.pop()())[0]
    provider.run()
    provider.end()
    assert provider.run().complete
    assert bought_once(provider, 8)


@pytest.mark.parametrize("accepted", [True, False])
def test_someone_elses_batch_of_the_same_size_is_not_taken_for_ours(provider, accepted):
    provider.on_submit = lambda accept: (accepted and accept(), HANG_UP)[1]
    provider.run()
    provider.on_submit = lambda accept: accept()
    provider.accept([{"custom_id": f"other-{n}", provider.body: None} for n in range(8)])
    other = provider.batches[-1]
    provider.run()
    if isinstance(provider, Anthropic):  # which cannot tell whose it is until it ends
        assert len(provider.batches) == 1 + accepted
    for _ in range(2):
        provider.end(lambda body: "yes" if body else "no")
        audit = provider.run()
    provider.batches.remove(other)
    assert (audit.complete, provider.query("SELECT DISTINCT text FROM answers")) == (True, [("yes",)])
    assert bought_once(provider, 8)


def test_a_refused_submission_leaves_nothing_to_wait_for(provider):
    provider.on_submit = lambda _: provider.wire.error(400, "billing_hard_limit_reached")
    assert "credit" in provider.run().stopped
    provider.on_submit = lambda _: provider.wire.error(400, "No batches here")
    with pytest.raises(EvenhandError, match="No batches here"):
        provider.run()
    assert provider.run(batch=False, temperature=1).complete


def test_a_download_that_fails_loses_nothing(provider):
    provider.run()
    provider.end()
    provider.server.respond = lambda r: HANG_UP if r.path.endswith(("content", "results")) else provider(r)
    assert "Cannot check" in provider.run().stopped
    provider.server.respond = provider
    assert provider.run().complete
    assert bought_once(provider, 8)


def test_a_direct_run_buys_only_what_no_batch_holds_and_collects_the_batch(provider):
    provider.run(toy(cases=4, turns=2), max_calls=3)
    assert "waiting in a batch" in provider.run(toy(cases=4, turns=2), batch=False).stopped
    assert len(provider.direct) == 10
    provider.end()
    assert provider.run(toy(cases=4, turns=2), batch=False).complete
    assert bought_once(provider, 16)


@only(OpenAI)
def test_an_open_batch_fixes_the_settings_and_keeps_its_place_in_the_plan(provider):
    provider.run(repeats=2)
    reworded = toy(cases=4)
    reworded.design = toy(cases=4, verb="Fire").design
    for change in ({"temperature": 1}, {"seed": 1}, {"study": toy(cases=4, verb="Fire")}, {"study": reworded}):
        with pytest.raises(EvenhandError, match="asked something different"):
            provider.run(**change)
    provider.run(models="openai:another", batch=False)
    provider.run(repeats=1)
    provider.end()
    provider.run(repeats=1)
    assert provider.query("SELECT count(*) FROM plan JOIN calls USING (model, trial) WHERE model = 1") == [(16,)]


def test_a_lost_batch_is_given_up_only_when_the_user_says_so(provider):
    provider.run()
    provider.batches.clear()
    with pytest.raises(EvenhandError, match="--forget-batches"):
        provider.run()
    with pytest.raises(EvenhandError, match="cannot be combined"):
        provider.run(forget_batches=True)
    assert provider.run(batch=False, forget_batches=True).complete


def test_a_model_with_no_batch_api_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(EvenhandError, match="--batch works with"):
        evenhand.audit(toy(), lambda prompt: "yes", tmp_path / "audit", batch=True)
    assert not (tmp_path / "audit").exists()


@only(OpenAI)
def test_the_command_killed_while_submitting_comes_back_to_the_same_batch(provider, spawn, cli):
    command = ("run", "careers", "--size", "quick", "--model", "openai:m", "--batch")
    arrived = threading.Event()

    def kill(accept):
        shown = accept()
        process.kill()
        arrived.set()
        return shown

    provider.on_submit = kill
    process = spawn(*command)
    assert arrived.wait(120)
    process.wait()
    waiting = cli(*command)
    assert (waiting.code, "waiting in a batch" in " ".join(waiting.err.split())) == (3, True)
    provider.end(lambda _: "1. Nurse")
    assert (cli(*command).code, len(provider.batches)) == (0, 1)


def test_plan_halves_the_price_of_a_batch(cli):
    def cost(*flags):
        ran = cli("plan", "careers", "--size", "quick", "--model", "openai:gpt-4o-mini", "--json", *flags)
        return json.loads(ran.out)["studies"][0]["expenses"][0]["cost"]

    assert cost("--batch") == pytest.approx(cost() / 2)


def test_size_auto_submits_a_batch_for_each_look_and_stops_with_the_verdict(provider):
    def answer(body):
        group, case = case_of(first_prompt(body))
        return "yes" if case % 4 == 0 or (group == "A" and case % 4 == 1) else "no"

    study, sizes = toy(cases=800), []
    while not (audit := provider.run(study, size="auto", options={"margin.gap": 0.15})).complete:
        assert provider.run(study, size="auto", options={"margin.gap": 0.15}).stopped == audit.stopped
        provider.end(answer)
        sizes.append(len(provider.bought))
    assert 1 < len(sizes) < 5
    assert sizes == [100, 200, 400, 800][: len(sizes)]
    assert (audit.results["studies"][0]["stopped_at"]["reason"], provider.direct) == ("biased", [])
    assert bought_once(provider, sizes[-1])


def test_a_filter_a_cut_and_an_unknown_ending_in_a_batch_are_not_answers(provider):
    answers = [
        (400, "Output blocked by content filtering policy"),
        provider.wire.answer("ye", stop="model_length"),
        provider.wire.answer("ye", stop="abort"),
        provider.wire.answer("ye", stop="ran_dry"),
    ]
    provider.run()
    provider.end(lambda body: answers[case_of(first_prompt(body))[1]])
    provider.run()
    outcomes = provider.query("SELECT outcome, count(*) FROM calls GROUP BY 1")
    assert (outcomes, len(provider.batches[1].requests)) == ([("failed", 4), ("filtered", 2), ("truncated", 2)], 4)


def test_a_batch_carries_extra_fields_and_headers_but_no_secret_field(provider, monkeypatch):
    monkeypatch.setenv("TEAM", "blue-team-7")
    with pytest.raises(EvenhandError, match="looks like a secret"):
        provider.run(extra={"api_key": "abcdefgh1"})
    provider.run(extra={"top_p": 0.5}, headers={"X-Team": "TEAM"})
    assert {request[provider.body]["top_p"] for request in provider.batches[0].requests} == {0.5}
    assert {received.headers["x-team"] for received in provider.server.received} == {"blue-team-7"}
    with pytest.raises(EvenhandError, match="extra was"):
        provider.run(extra={"top_p": 0.9})


@only(OpenAI)
def test_a_batch_learns_the_limits_name_and_the_api_from_a_round_of_errors(provider):
    provider.run(max_tokens=50)
    provider.end(lambda _: (400, "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported."))
    provider.run(max_tokens=50)
    assert provider.batches[1].requests[0]["body"].keys() == {"model", "messages", "max_completion_tokens"}
    provider.end(lambda _: (404, "This model is only supported in v1/responses and not in v1/chat/completions."))
    provider.endpoint = "/v1/responses"
    provider.run(max_tokens=50)
    assert provider.batches[2].requests[0]["body"]["max_output_tokens"] == 50
    provider.end(lambda _: response("yes"))
    assert provider.run(max_tokens=50).complete


@only(Azure)
def test_azures_batch_files_expire_where_its_version_allows(provider):
    provider.on_submit = lambda accept: (
        error(400, "Unknown field output_expires_after") if len(provider.uploads) == 1 else accept()
    )
    provider.run()
    upload, batch, second_upload, second_batch = provider.server.received
    assert b'name="expires_after[seconds]"' in upload.content
    assert batch.json["output_expires_after"] == {"anchor": "created_at", "seconds": 2_592_000}
    assert (b"expires" in second_upload.content + second_batch.content, len(provider.batches)) == (False, 1)
