"""With no argument, a provider that answers at once. With its URL, the least relay that aiohttp allows."""

import asyncio
import sys

from aiohttp import ClientSession, web

from nightshift_desktop.demo.wires import Said, messages

_OPENING, _BLOCK, _WORD, *_CLOSING = (
    event.encode() for event in messages(Said("m", "word ", None, False))[1]
)
EVENTS = [_OPENING, _BLOCK, *[_WORD] * 20, *_CLOSING]


async def provide(request: web.Request) -> web.StreamResponse:
    await request.read()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for event in EVENTS:
        await response.write(event)
    return response


async def serve(upstream: str | None) -> None:
    async def relay(request: web.Request) -> web.StreamResponse:
        async with session.post(f"{upstream}{request.path}", data=await request.read()) as reply:
            response = web.StreamResponse(headers={"Content-Type": reply.content_type})
            await response.prepare(request)
            async for chunk in reply.content.iter_any():
                await response.write(chunk)
        return response

    session, app = ClientSession(), web.Application(client_max_size=64 * 1024**2)
    app.router.add_post("/{path:.*}", relay if upstream else provide)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1] if sys.argv[1:] else None))
