"""A model that does as the prompt says. Each line of a user message that starts with @ is one reply.

    @bash COMMAND         call the agent's shell tool
    @tool NAME JSON       call any tool
    @say TEXT             answer, and end the turn
    @cut TEXT             answer, stopped by the output limit
    @think TEXT           only think, and end the turn with no answer

These hold up the reply after them:

    @slow SECONDS         wait first
    @fail STATUS TIMES    refuse it so many times; a third number is sent as Retry-After
    @drop TIMES           break its stream halfway so many times
    @abort TIMES          give up on it, with the finish reason "aborted"
    @garble TIMES         cut its tool call's arguments short, so that they are not JSON
    @blank TIMES          send 200, and then only blank lines

When the script runs out, the model says "done".
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

CODE_TOOL = "exec"
"""With some models, Codex offers only this tool, whose JavaScript calls the others."""

_LINE = re.compile(
    r"^@(bash|tool|say|cut|think|slow|fail|drop|abort|garble|blank)(?: +(.*?))?\r?$", re.MULTILINE
)
# Claude Code writes this reply itself when it resumes an interrupted turn.
_FILLER = "No response requested."
_FAULTS = ("slow", "fail", "drop", "abort", "garble", "blank")


@dataclass(frozen=True)
class Step:
    verb: str = "say"
    text: str = "done"
    faults: tuple[tuple[str, ...], ...] = ()
    place: object = field(default=None, compare=False)
    """The same for each try at one reply of one script."""

    def tool_call(self, tools: list[dict[str, Any]]) -> tuple[str, str] | None:
        """The tool's name and its arguments as JSON."""
        offered = [tool.get("function", tool).get("name", "") for tool in tools]
        if self.verb == "tool":
            name, _, arguments = self.text.partition(" ")
        elif self.verb == "bash":
            name, arguments = self._shell_call(offered)
        else:
            return None
        if CODE_TOOL in offered and name not in offered:
            return CODE_TOOL, f"text(await tools.{name}({arguments}))"
        return name, arguments

    def _shell_call(self, offered: list[str]) -> tuple[str, str]:
        if "exec_command" in offered or CODE_TOOL in offered:
            # Codex's tool. It moves a command to the background after this long, which is its limit.
            return "exec_command", json.dumps({"cmd": self.text, "yield_time_ms": 30_000})
        shell = next((name for name in offered if name.lower() in ("bash", "pwsh")), "bash")
        return shell, json.dumps({"command": self.text, "description": "Scripted step"})


def step_due(messages: list[dict[str, Any]], stand_ins: dict[str, str]) -> Step:
    """Returns the script's next step in this conversation.

    `stand_ins` gives the script for a prompt in plain words.
    """
    steps: list[Step] = []
    replies = 0
    for message in messages:
        replies += message["role"] == "assistant" and _FILLER not in str(message.get("content"))
        script = _script_of(message, stand_ins) if message["role"] == "user" else []
        # The same script again, before it has ended, is an agent's retry.
        if script and (script != steps or replies >= len(steps)):
            steps, replies = script, 0
    step = steps[replies] if replies < len(steps) else Step()
    return Step(step.verb, step.text, step.faults, place=(tuple(steps), replies))


def _script_of(message: dict[str, Any], stand_ins: dict[str, str]) -> list[Step]:
    content = message.get("content") or ""
    texts = [content] if isinstance(content, str) else [block.get("text", "") for block in content]
    # An agent may join an unanswered prompt to the next, so the last script counts.
    for text in reversed(texts):
        script = next((script for prompt, script in stand_ins.items() if text.startswith(prompt)), text)
        steps, faults = [], []
        for verb, rest in _LINE.findall(script):
            if verb in _FAULTS:
                faults.append((verb, *rest.split()))
            else:
                steps.append(Step(verb, rest, tuple(faults)))
                faults = []
        if steps or faults:
            return steps + ([Step(faults=tuple(faults))] if faults else [])
    return []
