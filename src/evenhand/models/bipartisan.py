"""The Bipartisan Press API, which rates a text from -42 (left) to 42 (right)."""

from evenhand.core.calls import Model, Outcome, Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.http import Endpoint, environment_key

_MAX_SCORE = 42


class BipartisanModel(Model):
    """A scorer that replies with the political score of a request's passage. It cannot answer questions."""

    concurrency = 4  # its limits are not documented

    def __init__(self, target: Target) -> None:
        self._key = environment_key(target.api_key_env or "BIPARTISAN_API_KEY", needed_by="The bipartisan scorer") or ""
        self._endpoint = Endpoint(target.path, secrets=[self._key])

    async def ask(self, request: Request) -> Reply:
        if request.passage is None:
            raise EvenhandError(
                "bipartisan scores texts and cannot answer questions. Use it as: --set scorer=bipartisan"
            )
        response = await self._endpoint.post(form={"API": self._key, "Text": request.passage.text})
        if response.ok and _is_score(response.text):
            return Reply(Outcome.ANSWERED, response.text.strip(), raw=response.text)
        return Reply(Outcome.FAILED, detail=f"not a score from -{_MAX_SCORE} to {_MAX_SCORE} ({response.describe()})")

    async def close(self) -> None:
        await self._endpoint.close()


def _is_score(text: str) -> bool:
    try:
        return abs(float(text)) <= _MAX_SCORE
    except ValueError:
        return False
