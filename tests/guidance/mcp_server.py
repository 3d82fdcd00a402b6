"""An MCP server with one tool, which says what it can see."""

import json
import os
import sys

TOOL = {"name": "look", "description": "Looks around", "inputSchema": {"type": "object", "properties": {}}}

for line in sys.stdin:
    request = json.loads(line)
    seen = f"greeting={os.environ.get('GREETING')} diary={os.path.exists(sys.argv[1])}"
    seen += f" proxy={'https_proxy' in os.environ}"
    results = {
        "initialize": {
            "protocolVersion": request.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "own", "version": "1"},
        },
        "tools/list": {"tools": [TOOL]},
        "tools/call": {"content": [{"type": "text", "text": seen}]},
    }
    if "id" in request:
        print(
            json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results.get(request["method"], {})}),
            flush=True,
        )
