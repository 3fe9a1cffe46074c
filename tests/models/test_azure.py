import sys
from types import SimpleNamespace

import pytest

from evenhand.core.errors import EvenhandError, IncompleteError
from tests.models.test_compatible_servers import model_at
from tests.models.wires import response
from tests.server import error

DATED = "/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview"


@pytest.mark.parametrize(
    ("pasted", "called"),
    [
        (DATED, DATED),
        (DATED.replace("mine", "another"), DATED),
        ("/openai/deployments/mine/", "/openai/v1/chat/completions"),
        ("/openai/v1/chat/completions", "/openai/v1/chat/completions"),
        ("/models/chat/completions?api-version=2024-05-01-preview", "/openai/v1/chat/completions"),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai/responses?api-version=2025-04-01-preview"),
    ],
)
def test_a_whole_url_may_be_pasted(pasted, called, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "dummy")
    with model_at(None, "azure:mine", pasted) as (server, ask):
        assert ask(response("Yes") if "responses" in called else "Yes").text == "Yes"
    assert [received.path for received in server.received] == [called]


def test_a_token_is_sent_in_place_of_a_key_and_its_expiry_leaves_the_run_resumable(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "dummy")
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "token-0123456789")
    with model_at(None, "azure:mine") as (server, ask):
        with pytest.raises(EvenhandError, match="did not accept"):
            ask(error(401))
        assert ask("Yes token-0123456789").text == "Yes [hidden]"
        with pytest.raises(IncompleteError, match="expired"):
            ask(error(401))
    headers = server.received[0].headers
    assert (headers["authorization"], "api-key" in headers) == ("Bearer token-0123456789", False)


def test_a_sign_in_gives_each_call_a_current_token(monkeypatch):
    with pytest.raises(EvenhandError, match=r"AZURE_OPENAI_AD_TOKEN.*'azure' extra"), model_at(None, "azure:mine"):
        pass
    tokens = ["second-token-2", "first-token-1"]
    identity = SimpleNamespace(DefaultAzureCredential=object, get_bearer_token_provider=lambda *_: tokens.pop)
    monkeypatch.setitem(sys.modules, "azure.identity", identity)
    with model_at(lambda received: received.headers["authorization"], "azure:mine") as (server, ask):
        assert [ask().text, ask().text] == ["Bearer [hidden]"] * 2
        with pytest.raises(IncompleteError, match="az login"):
            ask()
    sent = [received.headers["authorization"] for received in server.received]
    assert sent == ["Bearer first-token-1", "Bearer second-token-2"]
