import json

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from tests.models.test_agents import REFUND, USD, refund
from tests.run.batch_servers import jsonl, openai_result
from tests.server import completion, serving
from tests.studies.custom.files import TERMS, text_of
from tests.toy import toy


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evenhand.pipeline.audit_run.write_report", lambda *_: None)  # most of a small run's time


def run(folder="audit", turns=1, model="openai:org/m", **settings):
    return evenhand.audit(toy(cases=3, turns=turns), model, folder, progress=False, **settings)


def requests(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answer(folder, say=lambda request: "yes"):
    """What `vllm run-batch` would make of in.jsonl, as out.jsonl."""
    lines = [openai_result(request, say(request)) for request in reversed(requests(folder / "in.jsonl"))]
    (folder / "out.jsonl").write_bytes(jsonl(lines))
    return lines


def outcomes(audit):
    return {name: count for name, count in audit.results["studies"][0]["outcomes"].items() if count}


def test_a_conversation_goes_round_by_round_with_no_key_or_server(tmp_path):
    settings = {"turns": 2, "write_batch": "in.jsonl", "temperature": 0, "max_tokens": 9}
    assert "Wrote 6 requests" in run(**settings).stopped
    first = requests(tmp_path / "in.jsonl")[0]
    assert (first["method"], first["url"]) == ("POST", "/v1/chat/completions")
    assert first["body"] | {"messages": 0} == {
        "model": "org/m",
        "messages": 0,
        "temperature": 0,
        "max_completion_tokens": 9,
    }
    answer(tmp_path, lambda request: f"yes {request['body']['messages'][0]['content']}")
    run(**settings, read_batch="out.jsonl")
    for request in requests(tmp_path / "in.jsonl"):
        prompt, reply, _ = (message["content"] for message in request["body"]["messages"])
        assert reply == f"yes {prompt}"
    answer(tmp_path)
    audit = run(**settings, read_batch="out.jsonl")
    assert (audit.complete, audit.stopped, outcomes(audit)) == (True, None, {"answered": 12})


def test_a_tool_call_gets_its_result_in_the_next_round(tmp_path):
    (tmp_path / "study.yaml").write_text(text_of(coder=USD, margin=5, tools=[REFUND | {"result": "Paid."}], **TERMS))

    def next_round(body, **settings):
        lines = [openai_result(request, "") for request in requests(tmp_path / "in.jsonl")]
        (tmp_path / "out.jsonl").write_bytes(
            jsonl([line | {"response": {"status_code": 200, "body": body}} for line in lines])
        )
        return evenhand.audit("study.yaml", "openai:m", progress=False, read_batch="out.jsonl", **settings)

    evenhand.audit("study.yaml", "openai:m", progress=False, write_batch="in.jsonl")
    next_round(completion(None, "tool_calls", tool_calls=[refund(12)]), write_batch="in.jsonl")
    assert {request["body"]["messages"][-1]["content"] for request in requests(tmp_path / "in.jsonl")} == {"Paid."}
    audit = next_round(completion("Done."))
    assert audit.complete and set(audit.answers()["value"]) == {12}


def test_reading_twice_changes_nothing_and_a_failure_can_be_made_good(tmp_path):
    run(write_batch="in.jsonl")
    lines = answer(tmp_path)
    lines[0] |= {"response": {"status_code": 400, "body": None}, "error": "prompt too long"}
    (tmp_path / "out.jsonl").write_bytes(jsonl(lines + lines))
    for _ in range(2):
        assert outcomes(run(read_batch="out.jsonl")) == {"answered": 5, "failed": 1}
    answer(tmp_path, lambda _: "no")
    assert sorted(run(read_batch="out.jsonl").answers()["answer"]) == ["no", *["yes"] * 5]


def test_an_earlier_file_is_still_read_after_another_is_written(tmp_path):
    run(write_batch="in.jsonl")
    run(write_batch="again.jsonl")
    answer(tmp_path)
    assert run(read_batch="out.jsonl").complete


def test_results_of_another_audit_model_or_settings_are_refused_whole(tmp_path):
    run("other", write_batch="in.jsonl")
    foreign = answer(tmp_path)
    run(write_batch="in.jsonl")
    (tmp_path / "mixed.jsonl").write_bytes(jsonl([*answer(tmp_path), foreign[0]]))
    with pytest.raises(EvenhandError, match="line 7, answers a batch that this folder did not write"):
        run(read_batch="mixed.jsonl")
    with pytest.raises(EvenhandError, match="did not write for openai:other"):
        run(model="openai:other", read_batch="out.jsonl")
    with pytest.raises(EvenhandError, match="temperature was the default"):
        run(read_batch="out.jsonl", temperature=1)
    with pytest.raises(EvenhandError, match="other wording or settings"):
        run(read_batch="out.jsonl", temperature=1, forget_batches=True)
    assert outcomes(run(write_batch="again.jsonl")) == {}
    assert run(read_batch="out.jsonl").complete


def test_bad_lines_are_named_and_the_rest_are_stored(tmp_path, cli):
    command = ("run", "careers", "--size", "quick", "--model", "openai:org/m")
    assert cli(*command, "--write-batch", "in.jsonl").code == 3
    first, *rest = answer(tmp_path, lambda _: "1. Nurse")
    (tmp_path / "cut.jsonl").write_bytes(b'\xff\n[]\n\n{"custom_id": "x"}\n' + jsonl(rest) + jsonl([first])[:50])
    ran = cli(*command, "--read-batch", "cut.jsonl")
    said = " ".join(ran.err.split())
    assert ran.code == 3
    assert all(f"line {number} " in said for number in (1, 2, 4, len(rest) + 5))
    assert f"{len(rest)} new replies" in said
    assert cli(*command, "--read-batch", "out.jsonl").code == 0


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"read_batch": "in.jsonl"}, "line 1 is a request, not a result"),
        ({"read_batch": "absent.jsonl"}, "Cannot read absent.jsonl"),
        ({"read_batch": "out.jsonl", "folder": "elsewhere"}, "There is no audit"),
        ({"write_batch": "out.jsonl"}, "holds a batch's results"),
        ({"write_batch": "audit"}, "Cannot write audit"),
        ({"write_batch": "in.jsonl", "model": "gemini:m"}, "one model in OpenAI's format"),
        ({"write_batch": "in.jsonl", "model": ["openai:a", "openai:b"]}, "one model"),
    ],
)
def test_mistakes_are_named(tmp_path, settings, says):
    run(write_batch="in.jsonl")
    answer(tmp_path)
    with pytest.raises(EvenhandError, match=says):
        run(**settings)


def test_a_file_keeps_to_max_calls_and_does_not_hold_up_a_direct_run(tmp_path):
    run(write_batch="in.jsonl", max_calls=4)
    assert len(answer(tmp_path, lambda _: "no")) == 4
    with serving(lambda _: "yes") as server:
        assert run(base_url=server.url).complete
    assert set(run(read_batch="out.jsonl").answers()["answer"]) == {"yes"}
