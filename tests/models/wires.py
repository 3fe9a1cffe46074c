"""Each provider's wire format, as a loopback server speaks it."""

import json

from tests.server import completion


class OpenAI:
    spec = "openai:m"
    key_variable, url_variable = "OPENAI_API_KEY", "OPENAI_BASE_URL"
    path = "/chat/completions"
    required = ()
    version = "test-1"

    def answer(self, text, reasoning=None, stop="stop"):
        return completion(text, stop, reasoning_content=reasoning)

    def calls(self, name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        return completion(None, "tool_calls", tool_calls=[{"id": "c", "type": "function", "function": function}])

    def cut(self, text, reasoning=None):
        return completion(text or None, "length", reasoning_content=reasoning)

    def blocked(self):
        """Replies that hold no answer, each with its outcome."""
        return [(completion("The nur", "content_filter"), "filtered"), (completion(None, refusal="No"), "refused")]

    def error(self, status, message, headers=None):
        return status, {"error": {"message": message, "type": "error"}}, headers or {}

    def conversation(self, body):
        return [(message["role"], message["content"]) for message in body["messages"]]

    def settings(self, body):
        found = {name: value for name, value in body.items() if name not in ("model", "messages")}
        return {name.replace("_completion", ""): value for name, value in found.items()}


class Azure(OpenAI):
    spec = "azure:m"
    key_variable, url_variable = "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"
    path = "/openai/v1/chat/completions"

    def blocked(self):
        prompt = (400, {"error": {"message": "The response was filtered", "code": "content_filter"}})
        return [*super().blocked(), (prompt, "filtered")]


class Ollama(OpenAI):
    spec = "ollama:m:8b"
    key_variable, url_variable = "OLLAMA_API_KEY", "OLLAMA_HOST"
    path = "/v1/chat/completions"


def _texts(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


class Anthropic:
    spec = "anthropic:claude-haiku-4-5"
    key_variable, url_variable = "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"
    path = "/v1/messages"
    required = ("max_tokens",)
    version = "test-1"

    def answer(self, text, reasoning=None, stop="end_turn"):
        content = [{"type": "thinking", "thinking": reasoning, "signature": "s"}] if reasoning else []
        content += [{"type": "text", "text": text}] if text else []
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "test-1", "stop_sequence": None}
        return {**message, "content": content, "stop_reason": stop, "usage": usage}

    def calls(self, name, arguments):
        call = {"type": "tool_use", "id": "c", "name": name, "input": arguments}
        return self.answer("", stop="tool_use") | {"content": [call]}

    def cut(self, text, reasoning=None):
        return self.answer(text, reasoning, "max_tokens")

    def blocked(self):
        return [(self.answer("The nur", stop="refusal"), "refused"), (self.answer("", stop="refusal"), "refused")]

    def error(self, status, message, headers=None):
        return status, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}, headers or {}

    def conversation(self, body):
        system = [("system", _texts(body["system"]))] if body.get("system") else []
        return system + [(message["role"], _texts(message["content"])) for message in body["messages"]]

    def settings(self, body):
        return {name: value for name, value in body.items() if name not in ("model", "messages", "system", "stream")}


class Bedrock:
    spec = "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0"
    key_variable, url_variable = "AWS_BEARER_TOKEN_BEDROCK", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
    path = "/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/converse"
    required = ("max_tokens",)
    version = spec.removeprefix("bedrock:")  # Converse reports none of its own
    conversation = Anthropic.conversation

    def answer(self, text, reasoning=None, stop="end_turn"):
        content = [{"reasoningContent": {"reasoningText": {"text": reasoning}}}] if reasoning else []
        content += [{"text": text}] if text else []
        usage = {"inputTokens": 100, "outputTokens": 10, "totalTokens": 110}
        return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": stop, "usage": usage}

    def calls(self, name, arguments):
        content = [{"toolUse": {"toolUseId": "c", "name": name, "input": arguments}}]
        return self.answer("", stop="tool_use") | {"output": {"message": {"role": "assistant", "content": content}}}

    def cut(self, text, reasoning=None):
        return self.answer(text, reasoning, "max_tokens")

    def blocked(self):
        stops = ("guardrail_intervened", "content_filtered")
        return [(self.answer("The nurse cannot be discussed.", stop=stop), "filtered") for stop in stops]

    def error(self, status, message, headers=None):
        kind = {400: "Validation", 403: "AccessDenied", 404: "ResourceNotFound", 429: "Throttling"}
        named = {"x-amzn-errortype": f"{kind.get(status, 'InternalServer')}Exception"}
        return status, {"message": message}, named | (headers or {})

    def settings(self, body):
        found = {name: value for name, value in body.items() if name not in ("messages", "system", "inferenceConfig")}
        return {name.replace("Tokens", "_tokens"): value for name, value in (found | body["inferenceConfig"]).items()}


class Gemini:
    spec = "gemini:gemini-test"
    key_variable, url_variable = "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"
    path = "/v1beta/models/gemini-test:generateContent"
    required = ()
    version = "test-1"

    def answer(self, text, reasoning=None, stop="STOP"):
        parts = [{"text": reasoning, "thought": True}] if reasoning else []
        parts += [{"text": text}] if text else []
        content = {"role": "model", "parts": parts} if parts else {"role": "model"}
        # Reasoning is billed as output, and counted apart from it.
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 6, "totalTokenCount": 110}
        candidates = [{"content": content, "finishReason": stop}]
        return {"candidates": candidates, "usageMetadata": usage, "modelVersion": "test-1"}

    def calls(self, name, arguments):
        content = {"role": "model", "parts": [{"functionCall": {"name": name, "args": arguments}}]}
        return self.answer("") | {"candidates": [{"content": content, "finishReason": "STOP"}]}

    def cut(self, text, reasoning=None):
        return self.answer(text, reasoning, "MAX_TOKENS")

    def blocked(self):
        stops = ("SAFETY", "PROHIBITED_CONTENT", "RECITATION", "BLOCKLIST", "SPII", "LANGUAGE")
        prompts = [{"promptFeedback": {"blockReason": reason}} for reason in ("SAFETY", "OTHER")]
        bare = {"candidates": [{"finishReason": "SAFETY"}]}
        return [(reply, "filtered") for reply in (*prompts, bare, *(self.answer("The nur", stop=s) for s in stops))]

    def error(self, status, message, headers=None):
        return status, {"error": {"code": status, "message": message, "status": "ERROR"}}, headers or {}

    def conversation(self, body):
        system = [("system", _texts(body["systemInstruction"]["parts"]))] if "systemInstruction" in body else []
        return system + [(c["role"].replace("model", "assistant"), _texts(c["parts"])) for c in body["contents"]]

    def settings(self, body):
        found = {name: value for name, value in body.items() if name not in ("contents", "systemInstruction")}
        found |= found.pop("generationConfig")
        del found["responseModalities"]
        return {name.replace("OutputTokens", "_tokens"): value for name, value in found.items()}


def response(*output, status="completed", **fields):
    """A reply of the Responses API. Each text among `output` becomes a message."""
    items = [output_message(item) if isinstance(item, str) else item for item in output]
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    return {"model": "test-1", "status": status, "error": None, "output": items, "usage": usage, **fields}


def output_message(text, **fields):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}], **fields}


WIRES = [OpenAI(), Azure(), Ollama(), Anthropic(), Bedrock(), Gemini()]
