"""A gate with no engine behind it, in the test's own process."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from nightshift_desktop.gate.calls import Act, Decision
from nightshift_desktop.gate.relay import ROUTE, Gate
from nightshift_desktop.settings.model import Provider

JSON = "application/json"


class Notebook:
    """A policy that lets everything through, and writes down what it is told."""

    def __init__(self, url):
        self.url = url
        self.sent = []
        self.ends = []

    def provider(self, name):
        urls = {"openai": self.url, "anthropic": self.url}
        return Provider(name, urls, "deepseek-flash", "KEY", None, "none")

    def decide(self, call):
        return Decision(Act.SEND, "off_peak")

    def sending(self, call):
        self.sent.append(call)

    def ended(self, call, body, answer, tokens):
        self.ends.append((answer, tokens))

    def refused(self, grant, call, reason):
        pass

    def holds_changed(self):
        pass


@asynccontextmanager
async def serving(handler, route="/{path:.*}", tls=None):
    """Gives the port of a server on loopback."""
    app = web.Application(client_max_size=64 * 1024**2)
    app.router.add_route("*", route, handler)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    try:
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@asynccontextmanager
async def bare_gate(policy):
    """Gives the gate, and a client whose base URL is its OpenAI side."""
    gate = Gate(policy)
    async with (
        serving(gate.handle, ROUTE) as port,
        aiohttp.ClientSession(f"http://127.0.0.1:{port}/gate/test/openai/") as client,
    ):
        try:
            yield gate, client
        finally:
            await gate.close()


def chat(prompt="@say hello", **fields):
    return {"model": "deepseek-flash", "messages": [{"role": "user", "content": prompt}], **fields}


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


def answering(status, body, **headers):
    """A handler that gives every request the same reply."""

    async def handler(request):
        await request.read()
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return web.Response(status=status, body=body.encode(), headers={"Content-Type": JSON, **named})

    return handler


async def ask_through_gate(url, path="chat/completions"):
    """The status and the body that a client gets, and the policy."""
    policy = Notebook(url)
    async with bare_gate(policy) as (_, client):
        reply = await client.post(path, json=chat())
        return reply.status, await reply.text(), policy
