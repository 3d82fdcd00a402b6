"""An ACP agent that answers each method as its first argument, a JSON table, says."""

import json
import sys

ANSWERS = {
    "initialize": {"result": {"protocolVersion": 1}},
    "session/new": {"result": {"sessionId": "only"}},
    "session/prompt": {"result": {"stopReason": "end_turn"}},
    **json.loads(sys.argv[1]),
}
NOT_FOUND = {"error": {"code": -32601, "message": "Method not found"}}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and "method" in request:
        with open("asked", "a", encoding="utf-8") as asked:
            print(request["method"], file=asked)
        answer = dict(ANSWERS.get(request["method"], NOT_FOUND))
        for update in answer.pop("updates", []):
            send(method="session/update", params={"sessionId": "only", "update": update})
        send(id=request["id"], **answer)
