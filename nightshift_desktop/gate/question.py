"""One question to a model, with no tools, sent through the gate as any client's would be."""

from collections.abc import Mapping
from typing import Any

import aiohttp

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

# Only Anthropic's wire demands a limit.
_OUTPUT_TOKENS = 8192


async def ask_model(gate_urls: Mapping[str, str], token: str, model: str, question: str) -> str:
    """The text of the answer. It waits for as long as the gate holds it. Raises NightshiftError."""
    body: dict[str, Any] = {"model": model, "messages": [{"role": "user", "content": question}]}
    if "openai" in gate_urls:
        url = f"{gate_urls['openai']}/chat/completions"
        headers = {"Authorization": f"Bearer {token}"}
    else:
        url = f"{gate_urls['anthropic']}/v1/messages"
        headers = {"x-api-key": token, "anthropic-version": "2023-06-01"}
        body["max_tokens"] = _OUTPUT_TOKENS
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
            session.post(url, json=body, headers=headers) as response,
        ):
            if response.status != 200:
                said = await response.text(errors="replace")
                raise NightshiftError(f"HTTP {response.status}: {headline(said, 300)}")
            text = _text_of(await response.json(content_type=None))
    except (aiohttp.ClientError, ValueError, LookupError, TypeError):
        text = ""
    if not text.strip():
        raise NightshiftError(tr("The model gave no answer."))
    return text


def _text_of(reply: Any) -> str:
    if "choices" in reply:
        return str(reply["choices"][0]["message"]["content"] or "")
    return "".join(block["text"] for block in reply["content"] if block["type"] == "text")
