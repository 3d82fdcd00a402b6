"""A policy may record a request off the event loop."""

import asyncio
import socket

import pytest

from nightshift_desktop.demo.wires import USAGE
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate import relay
from nightshift_desktop.pricing.tokens import Tokens
from tests.gate.bare import Notebook, bare_gate, chat, until


class SlowNotebook(Notebook):
    def __init__(self, url):
        super().__init__(url)
        self.asked = False
        self.may_write = asyncio.Event()

    async def sending(self, call):
        self.asked = True
        await self.may_write.wait()
        super().sending(call)

    async def ended(self, call, body, answer, tokens):
        await asyncio.sleep(0.01)
        super().ended(call, body, answer, tokens)


def test_a_request_leaves_only_once_it_is_recorded(provider):
    async def scene():
        policy = SlowNotebook(provider.url)
        async with bare_gate(policy) as (_, client):
            asking = asyncio.create_task(client.post("chat/completions", json=chat(), headers=key))
            await until(lambda: policy.asked)
            assert provider.log == []
            policy.may_write.set()
            assert (await asking).status == 200
        assert [tokens for _, tokens in policy.ends] == [USAGE]

    key = {"x-api-key": provider.key}
    asyncio.run(scene())


def test_a_record_that_is_opened_is_closed_though_the_client_hangs_up_and_the_gate_closes(
    provider, monkeypatch
):
    async def scene():
        policy = SlowNotebook(provider.url)
        async with bare_gate(policy) as (_, client):
            asking = asyncio.create_task(client.post("chat/completions", json=chat()))
            await until(lambda: policy.asked)
            asking.cancel()
            asyncio.get_running_loop().call_later(0.1, policy.may_write.set)
        assert len(policy.sent) == len(policy.ends) == 1

    monkeypatch.setattr(relay, "ORPHAN_GRACE_S", 0)
    asyncio.run(scene())


@pytest.mark.parametrize(("scheme", "billed"), [("https", Tokens()), ("http", None)])
def test_a_request_that_is_given_up_is_of_unknown_cost_only_if_it_left(monkeypatch, scheme, billed):
    """The provider never speaks, so with TLS there is never a connection to send on."""

    async def scene(silent):
        policy = Notebook(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}")
        async with bare_gate(policy) as (_, client):
            asking = asyncio.create_task(client.post("chat/completions", json=chat()))
            loop = asyncio.get_running_loop()
            connection, _ = await loop.sock_accept(silent)
            with connection:
                await loop.sock_recv(connection, 1)
                asking.cancel()
                await until(lambda: policy.ends)
        assert [tokens for _, tokens in policy.ends] == [billed]

    monkeypatch.setattr(relay, "ORPHAN_GRACE_S", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        asyncio.run(scene(silent))


def test_a_request_that_cannot_be_recorded_is_not_sent(provider):
    class FullNotebook(Notebook):
        async def sending(self, call):
            raise NightshiftError("The disk is full.", "Free some space.")

    async def scene():
        policy = FullNotebook(provider.url)
        async with bare_gate(policy) as (_, client):
            reply = await client.post("chat/completions", json=chat())
            assert "The disk is full." in (await reply.json())["error"]["message"]
        assert provider.log == policy.ends == []

    asyncio.run(scene())
