"""Single attempts at calls, by Connect's own client."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import cache
from threading import Thread
from typing import TypeVar

from connectrpc.client import ConnectClientSync
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import MethodInfo, StreamType
from protobuf import merge_from
from pyqwest import SyncClient, SyncHTTPTransport

from ._errors import DaymarchError, translate
from ._generated.messages import ExportCampaignResponse, WatchRequest, WatchResponse
from ._generated.methods import WATCH
from ._rpc import Request, Response
from ._settings import ClientSettings

Result = TypeVar("Result")


@cache
def http_client(ca: bytes | None, longest_silence: float) -> SyncClient:
    """Clients share their connections."""
    transport = SyncHTTPTransport(
        tls_ca_cert=ca,
        tls_include_system_certs=True,
        use_system_dns=True,
        read_timeout=None if longest_silence == math.inf else longest_silence,
        follow_redirects=False,
    )
    return SyncClient(transport)


def interruptibly(work: Callable[[], Result]) -> Result:
    """The HTTP client blocks in native code, where the main thread would be deaf to Ctrl-C."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result()


def pieces(
    settings: ClientSettings,
    method: MethodInfo[Request, Response],
    request: Request,
    timeout: float,
    longest_silence: float = math.inf,
) -> Iterator[Response]:
    client = ConnectClientSync(
        settings.server,
        http_client=http_client(settings.ca, longest_silence),
        timeout_ms=None if timeout == math.inf else max(1, math.ceil(timeout * 1000)),
    )
    headers = {"authorization": f"Bearer {settings.token}"}
    try:
        if method.stream_type == StreamType.UNARY:
            yield interruptibly(
                lambda: client.execute_unary(method=method, request=request, headers=headers)
            )
        else:
            stream = client.execute_server_stream(method=method, request=request, headers=headers)
            while (piece := interruptibly(lambda: next(stream, None))) is not None:
                yield piece
    except ConnectError as error:
        raise translate(error, settings.server) from error.__cause__


def send(
    settings: ClientSettings,
    method: MethodInfo[Request, Response],
    request: Request,
    timeout: float,
) -> Response:
    """The whole response. If it fails halfway, the error has the part that came."""
    received: list[Response] = []
    try:
        for piece in pieces(settings, method, request, timeout):
            received.append(piece)  # noqa: PERF402
    except DaymarchError as error:
        error.partial = whole(received) if received else None
        raise
    return whole(received or [method.output()])


def whole(received: list[Response]) -> Response:
    first, *rest = received
    if isinstance(first, ExportCampaignResponse):
        first.data = b"".join(p.data for p in received if isinstance(p, ExportCampaignResponse))
        return first
    for piece in rest:
        merge_from(first, piece)
    return first


def watch(
    settings: ClientSettings, request: WatchRequest, timeout: float
) -> Iterator[WatchResponse]:
    """Whole updates, without the heartbeats. It ends after a stale one, or with an error."""
    update = WatchResponse()
    for piece in pieces(settings, WATCH, request, timeout, longest_silence=settings.patience):
        merge_from(update, piece)
        if update.cursor or update.stale:
            yield update
            if update.stale:
                return
            update = WatchResponse()
    raise translate(ConnectError(Code.UNAVAILABLE, "it has ended the stream"), settings.server)
