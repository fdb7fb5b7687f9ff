"""What mjc sends, and what the scripted server answers, against the types in each vendor's own SDK."""

import sys
import typing

import pytest

from tests.support.server import PASS, Reply, wire_reply

pytestmark = pytest.mark.skipif(sys.version_info < (3, 10), reason="the SDKs need Python 3.10")


def sent(cli, server, provider, dialect):
    cli.configure(providers={provider: {"base_url": server.provider(dialect)["base_url"]}})
    server.script(m=PASS)
    assert cli.review(judges=f"{provider}:m").code == 0
    return server.seen[0].body


def replies(dialect):
    return [wire_reply(dialect, "m", Reply(PASS, finish)) for finish in ("stop", "length", "filtered")]


def survives(body, request_type):
    """Validation drops keys that the type lacks, so an equal result means that every key is known."""
    import pydantic

    def settled(value):
        if isinstance(value, dict):
            return {key: settled(item) for key, item in value.items()}
        return (
            [settled(item) for item in value]
            if isinstance(value, typing.Iterable) and not isinstance(value, str)
            else value
        )

    adapter = pydantic.TypeAdapter(request_type)
    return settled(adapter.validate_python(body)) == body


@pytest.mark.parametrize("provider", ["openai", "deepseek", "openrouter"])
def test_openai(cli, server, provider):
    from openai.types.chat import ChatCompletion
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

    body = sent(cli, server, provider, "openai")
    assert survives(body, CompletionCreateParamsNonStreaming)
    assert not survives({**body, "made_up": 1}, CompletionCreateParamsNonStreaming)
    assert [ChatCompletion.model_validate(reply).model_extra for reply in replies("openai")] == [{}] * 3


def test_anthropic(cli, server):
    from anthropic.types import Message
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    assert survives(sent(cli, server, "anthropic", "anthropic"), MessageCreateParamsNonStreaming)
    assert [Message.model_validate(reply).usage.model_extra for reply in replies("anthropic")] == [{}] * 3


def test_gemini(cli, server):
    from google.genai import types

    body = sent(cli, server, "gemini", "gemini")
    assert set(body) == {"contents", "generationConfig"}
    assert types.GenerationConfig.model_validate(body["generationConfig"]).response_json_schema
    assert types.Content.model_validate(body["contents"][0]).parts[0].text
    finishes = [types.GenerateContentResponse.model_validate(r).candidates[0].finish_reason for r in replies("gemini")]
    assert finishes == [types.FinishReason.STOP, types.FinishReason.MAX_TOKENS, types.FinishReason.SAFETY]


def test_ollama(cli, server):
    from ollama import ChatResponse, Options
    from ollama._types import ChatRequest

    body = sent(cli, server, "ollama", "ollama")
    assert ChatRequest.model_validate(body).format == body["format"]
    assert set(body) - set(ChatRequest.model_fields) == {"truncate"}, "the server has it; the client does not yet"
    assert set(body["options"]) <= set(Options.model_fields)
    assert [ChatResponse.model_validate(reply).eval_count for reply in replies("ollama")] == [20] * 3
