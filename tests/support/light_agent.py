"""Stands in for dsh, which takes seconds to start, where dsh is not the subject.

It speaks ACP, asks the model through the gate, and asks the guard before each tool as dsh's plugin does.
Its tools are `bash` and `write`. It is one file on the standard library, so that it runs in any sandbox.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

TOKEN = os.environ.get("NIGHTSHIFT_TOKEN", "")
GUARD_URL = os.environ.get("NIGHTSHIFT_GUARD_URL")
CONVERSATIONS = Path(os.environ["DSH_HOME"], "conversations")
TOOLS = [{"name": name, "input_schema": {"type": "object"}} for name in ("bash", "write")]
RETRIES = 5

_writing = threading.Lock()


class Refused(Exception):
    """A request that the agent answers with an error."""


def send(**message):
    with _writing:
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def model_route():
    """The gate's address and the model, from the overlay that Nightshift writes for dsh."""
    overlay = json.loads(Path(sys.argv[sys.argv.index("--patch") + 1]).read_bytes())
    configs = {plugin.get("id"): plugin.get("config") for plugin in overlay}
    chosen = configs["acp"]
    route = configs["llm-pi-ai"]["providers"].get(chosen["provider"]) or configs["llm-deepseek"]
    return route["baseURL"], chosen["model"]


def post(url, body, on_connect=lambda connection: None):
    """The status and the text. HTTP/1.0 on a socket, since http.client would double the time to start."""
    address = urlsplit(url)
    content = json.dumps(body).encode()
    head = [
        f"POST {address.path} HTTP/1.0",
        f"Host: {address.netloc}",
        f"Authorization: Bearer {TOKEN}",
        "Content-Type: application/json",
        f"Content-Length: {len(content)}",
    ]
    with socket.create_connection((address.hostname, address.port)) as connection:
        on_connect(connection)
        connection.sendall("\r\n".join([*head, "", ""]).encode() + content)
        with connection.makefile("rb") as reply:
            headers, _, text = reply.read().decode().partition("\r\n\r\n")
    if not headers:
        raise ConnectionError("no reply")
    return int(headers.split()[1]), text


def tell_guard(step, **told):
    status, text = post(f"{GUARD_URL}/{step}", told)
    if status != 200:
        raise ConnectionError(f"HTTP {status}")
    return json.loads(text)


def read_stream(text):
    """The reply's one block, and why it stopped. Raises ValueError if it is not whole."""
    events = [json.loads(line[5:]) for line in text.splitlines() if line.startswith("data:")]
    if not events or events[-1]["type"] != "message_stop":
        raise ValueError("the stream broke off")
    block = next(event["content_block"] for event in events if "content_block" in event)
    growth = {name: value for event in events for name, value in event.get("delta", {}).items()}
    if block["type"] == "tool_use":
        block["input"] = json.loads(growth["partial_json"])
    else:
        block[block["type"]] = growth[block["type"]]
    return block, growth["stop_reason"]


class Conversation:
    def __init__(self, session_id, cwd, messages):
        self.id = session_id
        self.cwd = cwd
        self.messages = messages
        self.cancelled = threading.Event()
        self._break_off = lambda: None

    def save(self):
        CONVERSATIONS.mkdir(parents=True, exist_ok=True)
        draft = CONVERSATIONS / f"{self.id}.draft"
        draft.write_text(json.dumps({"session_id": self.id, "cwd": self.cwd, "messages": self.messages}))
        draft.replace(draft.with_suffix(".json"))

    def add(self, role, *content):
        self.messages.append({"role": role, "content": content})
        self.save()

    def update(self, kind, **fields):
        update = {"sessionUpdate": kind, **fields}
        send(method="session/update", params={"sessionId": self.id, "update": update})

    def cancel(self):
        self.cancelled.set()
        with suppress(OSError):
            self._break_off()

    def turn(self, prompt):
        """Returns why it stopped."""
        self.add("user", *prompt)
        while reply := self._ask_model():
            block, reason = reply
            self.add("assistant", block)
            if block["type"] == "text":
                self.update("agent_message_chunk", content=block)
            if block["type"] != "tool_use":
                return "max_tokens" if reason == "max_tokens" else "end_turn"
            output = self._use_tool(block["id"], block["name"], block["input"])
            self.add("user", {"type": "tool_result", "tool_use_id": block["id"], "content": output})
        return "cancelled"

    def _ask_model(self):
        """None once it is cancelled."""
        base, model = model_route()
        asked = {"model": model, "max_tokens": 32_000, "stream": True, "tools": TOOLS}
        for _ in range(1 + RETRIES):
            if self.cancelled.is_set():
                return None
            try:
                status, text = post(f"{base}/v1/messages", asked | {"messages": self.messages}, self._watch)
                if status == 200:
                    return None if self.cancelled.is_set() else read_stream(text)
                trouble = f"{status} {text}"
                if status < 500 and status != 429:
                    break
            except (OSError, ValueError) as error:
                trouble = str(error)
            time.sleep(0.02)
        if self.cancelled.is_set():
            return None
        raise Refused(trouble)

    def _watch(self, connection):
        self._break_off = lambda: connection.shutdown(socket.SHUT_RDWR)
        if self.cancelled.is_set():
            self._break_off()

    def _use_tool(self, call_id, name, arguments):
        self.update("tool_call", toolCallId=call_id, title=name)
        call = {"id": call_id, "name": name, "arguments": arguments, "cwd": self.cwd}
        try:
            refusal = tell_guard("before", **call)["refusal"]
        except OSError as error:
            refusal = f"The guard could not be asked: {error}"
        if refusal is not None:
            return refusal
        code, output = self._run(name, arguments)
        with suppress(OSError):
            tell_guard("after", id=call_id, failed=bool(code), exitCode=code, output=output[-4000:])
        return output

    def _run(self, name, arguments):
        """The exit code and the output."""
        if name == "write":
            Path(self.cwd, arguments["file_path"]).write_text(arguments["content"], encoding="utf-8")
            return None, "Written"
        if name != "bash":
            raise Refused(f"The light agent has no tool {name}. Mark the test `real_dsh`.")
        variables = {name: value for name, value in os.environ.items() if name != "NIGHTSHIFT_TOKEN"}
        # A file, because a job in the background would keep a pipe open.
        log = CONVERSATIONS / f"{self.id}.output"
        with log.open("wb") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            line = ["bash", "-c", arguments["command"]]
            command = subprocess.Popen(line, cwd=self.cwd, env=variables, process_group=0, **streams)
        self._break_off = lambda: os.killpg(command.pid, signal.SIGKILL)
        if self.cancelled.is_set():
            self._break_off()
        code = command.wait()
        self._break_off = lambda: None
        return code, log.read_text(encoding="utf-8", errors="replace")


class Agent:
    conversation = None

    def hear(self, request):
        if request["method"] == "session/cancel":
            self.conversation.cancel()
        elif request["method"] == "session/prompt":
            self.conversation.cancelled.clear()
            threading.Thread(target=self._reply, args=[request], daemon=True).start()
        else:
            self._reply(request)

    def _reply(self, request):
        try:
            send(id=request["id"], result=self._result(request["method"], request.get("params")))
        except Exception as error:
            send(id=request["id"], error={"code": -32603, "message": str(error)})

    def _result(self, method, params):
        if method == "initialize":
            can = {"sessionCapabilities": {"resume": {}, "list": {}}}
            return {"protocolVersion": 1, "agentCapabilities": can}
        if method == "session/new":
            self.conversation = Conversation(os.urandom(16).hex(), params["cwd"], [])
            self.conversation.save()
            return {"sessionId": self.conversation.id}
        if method == "session/resume":
            saved = json.loads((CONVERSATIONS / f"{params['sessionId']}.json").read_bytes())
            self.conversation = Conversation(**saved | {"cwd": params["cwd"]})
            return {}
        if method == "session/list":
            saved = [json.loads(file.read_bytes()) for file in CONVERSATIONS.glob("*.json")]
            return {"sessions": [{"sessionId": one["session_id"], "cwd": one["cwd"]} for one in saved]}
        if method == "session/prompt":
            return {"stopReason": self.conversation.turn(params["prompt"])}
        raise Refused(f"The light agent does not know {method}")


def main():
    if GUARD_URL:
        tell_guard("hello")
    agent = Agent()
    for line in sys.stdin:
        agent.hear(json.loads(line))
    if agent.conversation:
        agent.conversation.cancel()


if __name__ == "__main__":
    main()
