"""Amazon Bedrock's Converse API."""

import json
import os
from typing import Any

import boto3
from botocore import UNSIGNED, exceptions
from botocore.config import Config
from pydantic_ai.exceptions import UserError
from pydantic_ai.models.bedrock import BedrockConverseModel
from pydantic_ai.profiles.anthropic import AnthropicModelProfile
from pydantic_ai.providers.bedrock import BedrockProvider

from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import merged
from evenhand.core.secrets import scrub
from evenhand.core.target import Target
from evenhand.models.headers import with_user_headers
from evenhand.models.http import check_address, environment_key
from evenhand.models.network import CONNECT_SECONDS, ca_bundles
from evenhand.models.vendors.model import Connection, VendorModel
from evenhand.models.vendors.raw_response import record_response

_TOKEN_VARIABLE = "AWS_BEARER_TOKEN_BEDROCK"
# Each call reserves its limit against the account's quota. With none, it reserves the model's largest, up to 128,000.
_MAX_TOKENS = 8192
# Errors in the credentials or parameters, which no retry can mend.
_SETUP_ERRORS = (
    exceptions.CredentialRetrievalError,
    exceptions.NoCredentialsError,
    exceptions.ParamValidationError,
    exceptions.SSOError,
    exceptions.TokenRetrievalError,
)


def connect(target: Target) -> Connection:
    """Set up a Bedrock client for a target. boto3 blocks, so each call in flight needs a thread."""
    token = environment_key(
        target.api_key_env or _TOKEN_VARIABLE, needed_by=target.model if target.api_key_env else None
    )
    threads = target.concurrency or VendorModel.concurrency
    try:
        client = _boto_client(target, token, threads)
        # Given a Claude model's own limit, pydantic-ai would send that unasked, and stream the reply.
        profile = AnthropicModelProfile(anthropic_max_output_tokens=None)
        model = BedrockConverseModel(target.path, provider=BedrockProvider(bedrock_client=client), profile=profile)
    except exceptions.NoRegionError:
        raise EvenhandError(f"{target.model} needs a region. Set the environment variable AWS_REGION.") from None
    except (exceptions.BotoCoreError, UserError, ValueError) as error:
        raise EvenhandError(f"Cannot use {target.model}: {scrub(str(error))}") from None

    async def close() -> None:
        client.close()

    return Connection(
        model,
        client.meta.endpoint_url,
        [token or "", os.environ.get("AWS_SECRET_ACCESS_KEY", ""), os.environ.get("AWS_SESSION_TOKEN", "")],
        close,
        default_settings={"max_tokens": _MAX_TOKENS},
        threads=threads,
        connect_errors=(exceptions.ConnectionError,),
        setup_errors=_SETUP_ERRORS,
    )


def _boto_client(target: Target, token: str | None, connections: int) -> Any:
    """Return a boto3 client that never retries, records each raw response, and sends the token and extra fields."""
    if target.base_url:
        check_address(target.base_url)
    session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
    if not token and session.get_credentials() is None:
        raise EvenhandError(
            f"{target.model} needs credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, "
            f"or {_TOKEN_VARIABLE}."
        )
    config = Config(
        retries={"total_max_attempts": 1, "mode": "standard"},
        connect_timeout=CONNECT_SECONDS,
        read_timeout=target.timeout,
        max_pool_connections=connections,
        signature_version=UNSIGNED if token else None,  # boto3 itself reads a token from one variable only
    )
    bundles = () if os.environ.get("AWS_CA_BUNDLE") else ca_bundles(target.base_url or "https://")
    client = session.client(
        "bedrock-runtime", endpoint_url=target.base_url, config=config, verify=next(iter(bundles), None)
    )
    headers = with_user_headers({"Authorization": f"Bearer {token}"} if token else {}, target)
    # Converse has a few fields of its own, and hands those in one of them on to the model.
    own_fields = client.meta.service_model.operation_model("Converse").input_shape.members
    extra = {name: value for name, value in target.extra.items() if name in own_fields}
    if for_the_model := {name: value for name, value in target.extra.items() if name not in own_fields}:
        extra = merged(extra, {"additionalModelRequestFields": for_the_model})

    def amend(params: dict[str, Any], **_: Any) -> None:
        params["headers"].update(headers)
        if extra:
            params["body"] = json.dumps(merged(json.loads(params["body"]), extra)).encode()

    def record(response_dict: dict[str, Any], **_: Any) -> None:
        record_response(response_dict["status_code"], response_dict["headers"], response_dict["body"])

    client.meta.events.register("before-call", amend)  # before the request is signed
    client.meta.events.register("before-parse", record)
    return client
