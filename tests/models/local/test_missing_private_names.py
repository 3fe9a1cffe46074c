"""What a user sees when torch or transformers has lost a private name that evenhand relies on."""

import json
import re
from types import SimpleNamespace

import pytest
import torch
import transformers

from evenhand.core.calls import Message, Outcome, Passage, Request
from evenhand.core.errors import EvenhandError
from evenhand.models import private_names
from evenhand.models.local.paging import use_paged_attention

HELLO = Request((Message("user", "Hello"),), room=4, passage=Passage("Hello"))


def message_for(name):
    return rf"^The installed \w+ \d\S* has no {re.escape(name.dotted_path)}, .*{re.escape(name.workaround)}\.$"


@pytest.mark.parametrize(
    ("missing", "remaining"),
    [
        (private_names.TORCH_PACK_WEIGHT, "_linear_pointwise"),
        (private_names.TORCH_PACKED_LINEAR, "_reorder_linear_weight"),
    ],
)
def test_a_missing_onednn_operator_is_named_and_float32_avoids_it(encoder, replies, monkeypatch, missing, remaining):
    folder = encoder()
    monkeypatch.setattr("evenhand.models.local.hardware._cpu_has_bfloat16", lambda: True)
    # The whole namespace is replaced, since torch would look a deleted operator up again.
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**{remaining: object()}))
    monkeypatch.setenv("EVENHAND_DTYPE", "bfloat16")
    with pytest.raises(EvenhandError, match=message_for(missing)):
        replies(folder, HELLO)
    monkeypatch.setenv("EVENHAND_DTYPE", "float32")
    assert replies(folder, HELLO)[0].outcome is Outcome.ANSWERED


def test_a_config_that_does_not_name_its_attention_is_reported(chat_model, monkeypatch):
    model = transformers.AutoModelForCausalLM.from_pretrained(chat_model())  # first, as loading needs the name too
    monkeypatch.delattr(private_names.TRANSFORMERS_ATTENTION.dotted_path)
    with pytest.raises(EvenhandError, match=message_for(private_names.TRANSFORMERS_ATTENTION)):
        use_paged_attention(model)


def test_bfloat16_gives_nearly_the_scores_of_float32(encoder, replies, monkeypatch):
    """On a CPU with bfloat16 instructions, this runs the guarded operators themselves."""
    folder = encoder()
    exact = json.loads(replies(folder, HELLO)[0].text)["scores"]
    monkeypatch.setenv("EVENHAND_DTYPE", "bfloat16")
    assert json.loads(replies(folder, HELLO)[0].text)["scores"] == pytest.approx(exact, abs=0.05)
