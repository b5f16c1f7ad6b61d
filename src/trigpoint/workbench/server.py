"""Serving the workbench on this computer."""

import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Unpack

import uvicorn

from trigpoint.api.search import ReadingOptions, opened
from trigpoint.api.settings import File
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.inputs import Input
from trigpoint.workbench.app import application
from trigpoint.workbench.desk import Desk

log = logging.getLogger(__name__)

_HOST = "127.0.0.1"


def open_workbench(
    files: Sequence[str | Input],
    *,
    port: int = 0,
    browser: bool = True,
    model: File | None = None,
    queue: File | None = None,
    **reading: Unpack[ReadingOptions],
) -> None:
    """Serve a page for seeing, searching and editing files, until interrupted.

    Args:
        files: A `.lean` file, or two to compare; or a target and its sources as `LANG=FILE`. Also any Pharaoh links.
        port: By default, a free one.
        browser: Open the page in the default browser.
        model: A folder from `bootstrap_treebank`, to propose brackets.
        queue: CoNLL-U from `classify(queue=...)`, whose ids say which rows to correct, and in which order.
        reading: As for `concordance`.
    """
    read = partial(opened, files, **reading)
    with (
        listening(port) as listener,
        closing(Desk(read, Path(model) if model else None, Path(queue) if queue else None)) as desk,
        suppress(KeyboardInterrupt),  # the usual way to end
        serving(desk, listener) as (address, running),
    ):
        log.info("The workbench is at %s (Ctrl+C closes it)", address)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        running.result()


def listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "there is no such port"
        raise TrigpointError(f"port {port} cannot be used ({cause}); leave out --port for a free one") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    return listener


@contextmanager
def serving(desk: Desk, listener: socket.socket) -> Iterator[tuple[str, Future[None]]]:
    """In a thread, the server leaves signals alone, and runs beside another event loop, such as a notebook's."""
    config = uvicorn.Config(
        application(desk), lifespan="off", ws="none", proxy_headers=False, log_config=None, access_log=False,
        timeout_graceful_shutdown=2,
    )  # fmt: skip
    server, address = uvicorn.Server(config), f"http://{_HOST}:{listener.getsockname()[1]}/"
    with ThreadPoolExecutor(1) as thread:
        try:
            yield address, thread.submit(server.run, [listener])
        finally:
            server.should_exit = True
