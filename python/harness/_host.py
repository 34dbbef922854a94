"""Lets functions in this process play as outside programs do.

For such a function, the harness starts a relay, which connects to the socket here and hands over
its pipes and the adapter. That is the adapter which serves a function in a file, so the two play
the same games.
"""

from __future__ import annotations

import json
import os
import random
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from types import ModuleType, SimpleNamespace
from typing import Any

from harness._lines import Switchboard

Functions = Mapping[str, Callable[..., Any]]

# All threads share the global generators, so their runs of functions take turns.
GENERATORS_IN_USE = threading.RLock()


@contextmanager
def hosting(functions: Functions, switchboard: Switchboard) -> Iterator[dict[str, str]]:
    """Answers for some functions, by their names. Yields the variables that the harness needs."""
    if not functions:
        yield {}
        return
    with ExitStack() as stack:
        stack.enter_context(GENERATORS_IN_USE)
        stack.enter_context(generators_kept())
        # No other user can enter this folder.
        path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "host")
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(path)
        listener.listen()

        def accept() -> None:
            relay, _ = listener.accept()
            serve(relay, functions, switchboard, stack.enter_context(ExitStack()))

        switchboard.watch(listener.fileno(), accept)
        yield {"HARNESS_HOST_SOCK": path}


def serve(
    relay: socket.socket, functions: Functions, switchboard: Switchboard, resources: ExitStack
) -> None:
    """Answers one relay's questions from now on. It exits once `resources` are closed."""
    resources.enter_context(relay)
    _, descriptors, _, _ = socket.recv_fds(relay, 1, 2)
    with relay.makefile("rb") as file:
        text = file.read()
    if not text:
        # It was stopped as it started.
        for descriptor in descriptors:
            os.close(descriptor)
        return resources.close()
    questions = resources.enter_context(open(descriptors[0], "rb", buffering=0))
    answers = resources.enter_context(open(descriptors[1], "wb", buffering=0))
    settings = json.loads(text)
    adapter: Any = ModuleType("harness_adapter")
    exec(settings["adapter"], vars(adapter))
    module = SimpleNamespace(**functions)
    responder = adapter.Responder(lambda: module, settings, adapter.make_translator)

    def answer(line: bytes) -> None:
        try:
            reply = responder.reply(line)
        except (Exception, SystemExit) as error:
            # The traceback is to start in the adapter, which leaves its own frames out.
            frames = error.__traceback__
            reply = adapter.error_reply(error.with_traceback(frames and frames.tb_next))
        # The harness no longer listens if the answer came too late.
        with suppress(BrokenPipeError):
            while reply:
                reply = reply[answers.write(reply) :]

    switchboard.watch_lines(questions, answer, on_end=resources.close)
    resources.callback(switchboard.forget, questions)


@contextmanager
def generators_kept() -> Iterator[None]:
    """The adapter seeds the global generators for each game. The caller's own draws must not follow
    from that, or else every training after an evaluation would draw the same numbers."""
    import numpy.random

    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(numpy.random.set_state, numpy.random.get_state())
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            if torch.cuda.is_initialized():
                stack.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
        yield
