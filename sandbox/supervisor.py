"""Runs one command, and carries its output and loopback connections over standard streams.

When standard input closes, it ends every process that the command started. It runs as a script
on any Python 3.8, so it imports only the standard library.
"""

from __future__ import annotations

import base64
import contextlib
import ctypes
import itertools
import json
import os
import queue
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

START, OUTPUT, EXIT, OPEN, DATA, CLOSE = range(6)
_HEADER = struct.Struct("!BII")
_CHUNK = 65536
_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36


def in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


class Link:
    """Many streams over one pair of pipes. Both ends use this class."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], first_channel: int) -> None:
        """One end numbers its channels from 1 and the other from 2, so that both can open some."""
        self._reader, self._writer = reader, writer
        self._writing = threading.Lock()
        self._inboxes: dict[int, queue.SimpleQueue[bytes]] = {}
        self._channels = itertools.count(first_channel, 2)
        self._ended = False

    def send(self, kind: int, data: bytes = b"", channel: int = 0) -> None:
        # If the far end has gone, `messages` reports the end of the stream.
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._writer.write(_HEADER.pack(kind, channel, len(data)) + data)
            self._writer.flush()

    def open(self, port: int, stream: socket.socket) -> None:
        self.attach(next(self._channels), stream, port)

    def attach(self, channel: int, stream: socket.socket, port: int | None = None) -> None:
        inbox = self._inboxes[channel] = queue.SimpleQueue()
        if self._ended:
            inbox.put(b"")
        if port is not None:
            self.send(OPEN, str(port).encode(), channel)
        in_background(self._carry, channel, stream, inbox)

    def answer(self, channel: int, port: int) -> None:
        """Join a channel that the far end opened to that port of our loopback."""
        for address in ("127.0.0.1", "::1"):
            with contextlib.suppress(OSError):
                stream = socket.create_connection((address, port))
                stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.attach(channel, stream)
                return
        self.send(CLOSE, channel=channel)

    def messages(self) -> Iterator[tuple[int, int, bytes]]:
        """Deliver the streams' data, and yield every other message."""
        with contextlib.suppress(OSError, ValueError):
            while len(header := self._reader.read(_HEADER.size)) == _HEADER.size:
                kind, channel, size = _HEADER.unpack(header)
                data = self._reader.read(size)
                if kind not in (DATA, CLOSE):
                    yield kind, channel, data
                elif inbox := self._inboxes.get(channel):
                    inbox.put(data)
        self._ended = True
        for inbox in list(self._inboxes.values()):
            inbox.put(b"")

    def _carry(self, channel: int, stream: socket.socket, inbox: queue.SimpleQueue[bytes]) -> None:
        def deliver() -> None:
            with contextlib.suppress(OSError):
                while data := inbox.get():
                    stream.sendall(data)
                stream.shutdown(socket.SHUT_WR)

        delivery = in_background(deliver)
        with contextlib.suppress(OSError):
            while data := stream.recv(_CHUNK):
                self.send(DATA, data, channel)
        self.send(CLOSE, channel=channel)
        delivery.join()
        del self._inboxes[channel]
        stream.close()


def _run(link: Link, order: bytes) -> int:
    job = json.loads(order)
    for name, content in job["home"].items():
        path = Path(job["env"]["HOME"], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(base64.b64decode(content))
    for port in job["reachable"]:
        in_background(_lead_out, link, socket.create_server(("127.0.0.1", port)), port)
    child = subprocess.Popen(
        ["/bin/sh", "-c", job["command"]],
        env={"PATH": os.environ.get("PATH", os.defpath), **job["env"]},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    in_background(_feed, child.stdin, job["stdin"].encode())
    in_background(_report, link, child, child.stdout)
    return child.pid


def _feed(stream: IO[bytes], data: bytes) -> None:
    with contextlib.suppress(OSError), stream:
        stream.write(data)


def _report(link: Link, child: subprocess.Popen[bytes], output: IO[bytes]) -> None:
    def forward(patience: float | None) -> bool:
        data = os.read(output.fileno(), _CHUNK) if select.select([output], [], [], patience)[0] else b""
        if data:
            link.send(OUTPUT, data)
        return bool(data)

    # A server left in the background keeps the pipe open, so the exit does not wait for its end.
    while child.poll() is None:
        if not forward(0.02):
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(0.01)
    forward(0)
    link.send(EXIT, str(child.returncode).encode())
    while forward(None):
        pass


def _lead_out(link: Link, listener: socket.socket, port: int) -> None:
    while True:
        stream, _ = listener.accept()
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.open(port, stream)


def _children() -> list[int]:
    found = []
    # The pattern names no file inside: glob would raise if a process ended as it looked there.
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(process.name))
    return found


def _end_all(group: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    while orphans := _children():
        for pid in orphans:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0)  # Otherwise the command could write to the link through /proc.
    link, group = Link(sys.stdin.buffer, sys.stdout.buffer, 2), None
    for kind, channel, data in link.messages():
        if kind == START:
            group = _run(link, data)
        elif kind == OPEN:
            link.answer(channel, int(data))
    if group is not None:
        _end_all(group)
    os._exit(0)


if __name__ == "__main__":
    main()
