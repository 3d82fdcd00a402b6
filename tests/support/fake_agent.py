"""An ACP agent with the faults that no real one shows on demand. The prompt names the fault."""

import json
import sys
import time


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    request = json.loads(line)
    result = {"protocolVersion": 1, "sessionId": "only"}
    if request.get("method") == "session/prompt":
        fault = request["params"]["prompt"][0]["text"]
        if fault == "crash":
            sys.exit("out of memory")
        if fault == "hang":
            time.sleep(600)
        if fault == "garbage":
            sys.stdout.buffer.write(b"\xff\xfe not json\n[1]\n42\n" + b"x" * 300_000 + b"\n")
            send(method="session/update", params={"update": {"sessionUpdate": "agent_message_chunk"}})
        text = {"type": "text", "text": "\x1b[2J\x1b]0;title\x07answered"}
        send(
            method="session/update",
            params={"update": {"sessionUpdate": "agent_message_chunk", "content": text}},
        )
        result = {"stopReason": "cancelled" if fault == "abort" else "end_turn"}
    if "id" in request:
        send(id=request["id"], result=result)
