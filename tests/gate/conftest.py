"""The makers' clients take seconds to import, so only the tests that use them do."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.config import KEY

MODEL = "deepseek-flash"


def _chat(base, key, prompt, stream):
    import openai

    client = openai.OpenAI(base_url=f"{base}/openai", api_key=key, max_retries=0)
    reply = client.chat.completions.create(
        model=MODEL, messages=[{"role": "user", "content": prompt}], stream=stream
    )
    return (
        "".join(chunk.choices[0].delta.content for chunk in reply)
        if stream
        else reply.choices[0].message.content
    )


def _responses(base, key, prompt, stream):
    import openai

    client = openai.OpenAI(base_url=f"{base}/openai", api_key=key, max_retries=0)
    reply = client.responses.create(model=MODEL, input=prompt, stream=stream)
    return (list(reply)[-1].response if stream else reply).output_text


def _messages(base, key, prompt, stream):
    import anthropic

    client = anthropic.Anthropic(base_url=f"{base}/anthropic", api_key=key, max_retries=0)
    asked = {"model": MODEL, "max_tokens": 100, "messages": [{"role": "user", "content": prompt}]}
    if not stream:
        return client.messages.create(**asked).content[0].text
    with client.messages.stream(**asked) as events:
        return events.get_final_text()


@pytest.fixture
def clients(app):
    """The makers' own clients, one for each wire, pointed at the gate."""

    def through_gate(client):
        return lambda prompt, stream=True, key=KEY: client(f"{app.url}/gate/deepseek", key, prompt, stream)

    return [through_gate(client) for client in (_chat, _responses, _messages)]


@pytest.fixture
def pool():
    pool = ThreadPoolExecutor(8)
    yield pool
    pool.shutdown(wait=False, cancel_futures=True)
