"""A loopback provider whose scripted model runs shell commands, through whichever tool an agent's program offers."""

import contextlib
import json
import re
import time
from dataclasses import dataclass

from tests.support import sdk_types
from tests.support.protocols import NO_TOOLS_IN_CHAT, Asked, Says, protocol_for, refuses_tools_in_chat
from tests.support.providers import KEYS, Fails, Providers, _Handler
from tests.support.streams import events, failing

SHELLS = {
    "Bash": "command",
    "bash": "command",
    "exec_command": "cmd",
    "shell_command": "command",
    "run_shell_command": "command",
}


@dataclass
class Heard:
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


@dataclass
class FailsInTheStream:
    code: str
    message: str = "Something went wrong."
    after: int = 0
    """Events of the reply's own."""


class Coder(Providers):
    """It runs `commands` one a turn. `faults` are served first: `Fails`, `FailsInTheStream`, "cut" for a stream
    that breaks off, or "stall" for a connection that is silent for half a second and then drops.
    """

    def __init__(self):
        super().__init__(handler=_CoderHandler)
        self.commands, self.faults, self.billed = [], [], 0
        self.between_events = lambda: None

    def says(self, text):
        """The turn is read from the request, so that agents can share the server."""
        turn = max(map(int, re.findall(r"TURN=(\d+)", text)), default=0)
        offered = re.findall(r'"name": "(\w+)"', json.dumps(json.loads(text).get("tools")))
        tool = next((name for name in offered if name in SHELLS), None)
        if "additional_tools" in text and turn < len(self.commands):  # Codex takes JavaScript that calls its tools.
            command = {"cmd": f"TURN={turn + 1}; {self.commands[turn]}"}
            return turn, Says([("exec", f"text(await tools.exec_command({json.dumps(command)}))")])
        if tool and turn < len(self.commands):
            arguments = {SHELLS[tool]: f"TURN={turn + 1}; {self.commands[turn]}"}
            return turn, Says([(tool, arguments | ({"description": "A step"} if "opencode" in text else {}))])
        if tool and (word := "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT") in text:
            return turn, Says([(tool, {"command": f"echo {word}"})])
        return turn, Says(text="The work is done.")


class _CoderHandler(_Handler):
    def do_POST(self):
        server, protocol = self.server, protocol_for(self.path)
        heard = Heard(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(heard)
        fault = server.faults.pop(0) if server.faults else None
        if (key := protocol.key(self.headers)) != KEYS[protocol.provider]:
            fault = Fails(401, f"Incorrect API key provided: {key}")
        if fault == "stall":
            time.sleep(0.5)
            return
        if protocol.sdk == "chat" and refuses_tools_in_chat(heard.body):
            fault = Fails(400, NO_TOOLS_IN_CHAT)
        if isinstance(fault, Fails):
            self.reply(fault.status, fault.written_by(protocol), fault.headers)
            return
        turn, says = server.says(heard.raw.decode())
        reply = protocol.write(Asked(protocol.provider, heard.body, turn=turn), says, server.tokens)
        reply |= {"id": f"{reply['id']}{turn}"} if "id" in reply else {}
        for call in reply.get("output", ()):
            if call.get("name") == "exec":
                call.update(type="custom_tool_call", input=call.pop("arguments"))
                del call["status"]
        sdk_types.check(protocol.sdk, "reply", reply)
        server.billed += not isinstance(fault, FailsInTheStream)
        if not heard.body.get("stream") and "alt=sse" not in self.path:
            self.reply(200, json.dumps(reply).encode())
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        with contextlib.suppress(OSError):
            sent = list(events(protocol, reply))
            # Two protocols open with an event that holds nothing of the reply.
            opening = int(protocol.sdk in ("anthropic", "responses"))
            if isinstance(fault, FailsInTheStream):
                sent = [*sent[: opening + fault.after], failing(protocol, reply, fault.code, fault.message)]
            for number, event in enumerate(sent[: opening + 1 if fault == "cut" else None]):
                self.wfile.write(event)
                if number >= opening:
                    server.between_events()
