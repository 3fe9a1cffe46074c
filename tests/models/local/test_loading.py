import asyncio
import importlib.util
import json
import subprocess
import sys
import threading
import time

import pytest
import transformers

from evenhand.core.calls import Message, Passage, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.local import HuggingFaceModel

HELLO = Request((Message("user", "Hello"),), room=4)


def test_opening_and_closing_import_no_torch():
    script = (
        "import asyncio, sys; from evenhand.core.target import Target; from evenhand.models import open_model;"
        "asyncio.run(open_model(Target(model='hf:a/b')).close()); print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EvenhandError, match=r"evenhand\[local\]"):
        HuggingFaceModel(Target(model="hf:a/b"))


def test_a_model_that_cannot_load_fails_every_call_alike(using, tmp_path):
    async def use(model):
        together = await asyncio.gather(model.ask(HELLO), model.ask(HELLO), return_exceptions=True)
        return [*together, *await asyncio.gather(model.ask(HELLO), return_exceptions=True)]

    errors = using(tmp_path / "no" / "such", use)
    assert {type(error) for error in errors} == {EvenhandError}
    [message] = {str(error) for error in errors}
    assert "Cannot load the model" in message


def test_a_folder_that_holds_no_model_is_named(replies, tmp_path):
    with pytest.raises(EvenhandError, match=r"no config\.json"):
        replies(tmp_path, HELLO)


def test_a_model_without_a_chat_template_is_refused(chat_model, replies):
    with pytest.raises(EvenhandError, match="no chat template"):
        replies(chat_model(template=None), HELLO)


def test_a_models_own_code_is_never_run(replies, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(EvenhandError, match="never runs"):
        replies(tmp_path, HELLO)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("variable", ["EVENHAND_DEVICE", "EVENHAND_DTYPE", "EVENHAND_BATCH", "EVENHAND_CACHE_MB"])
def test_a_bad_setting_is_named(chat_model, replies, monkeypatch, variable):
    monkeypatch.setenv(variable, "lots")
    with pytest.raises(EvenhandError, match=variable):
        replies(chat_model(), HELLO)


@pytest.mark.parametrize("options", [{}, {"kind": "mistral", "sliding_window": 16}])
def test_closing_stops_the_thread_in_the_middle_of_an_answer(chat_model, using, options):
    async def use(model):
        await model.ask(HELLO)
        endless = asyncio.ensure_future(model.ask(Request(HELLO.messages, room=15_000)))
        await asyncio.sleep(0.1)
        start = time.monotonic()
        await model.close()
        with pytest.raises(EvenhandError, match="closed"):
            await endless
        return time.monotonic() - start

    folder = chat_model(max_position_embeddings=20_000, generation={"suppress_tokens": [1]}, **options)
    assert using(folder, use) < 2
    assert "evenhand-local" not in [thread.name for thread in threading.enumerate()]


def test_a_classifier_whose_head_was_not_saved_is_refused(encoder, replies):
    config = encoder(transformers.AutoModel) / "config.json"
    config.write_text(config.read_text().replace("BertModel", "BertForSequenceClassification"))
    with pytest.raises(EvenhandError, match="lack some of its weights"):
        replies(config.parent, Request((), passage=Passage("Fine.")))


def test_a_name_that_the_hub_cannot_supply_is_one_message(replies, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(EvenhandError, match=r"^Cannot load the model 'nobody/nothing'.*hf auth login$"):
        replies("nobody/nothing", HELLO)
