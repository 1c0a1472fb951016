from collections.abc import Mapping
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from protobuf import Message

from ._generated.google.rpc.error_info_pb import ErrorInfo
from ._generated.messages import Defect

# What Connect makes of HTTP 401, 403 and 404.
TURNED_AWAY = (Code.UNAUTHENTICATED, Code.PERMISSION_DENIED, Code.UNIMPLEMENTED)
OUTDATED = (
    "NOT_YOUR_GO",
    "TURN_WAITING",
    "UNKNOWN_QUESTION",
    "UNKNOWN_UNIT",
    "WRONG_REVISION",
    "WRONG_STATE",
    "WRONG_TURN",
)


class DaymarchError(Exception):
    """A call has failed."""

    code: Code
    reason: str
    """The stable word to match on: the server's, or `UNREACHABLE`, `TIMEOUT` or `NOT_DAYMARCH`."""
    message: str
    metadata: Mapping[str, str]
    """For a refused preview, `rule` has the rulebook's clause."""
    partial: Message[Any] | None = None
    """What the server had answered before it failed."""

    def __init__(
        self, code: Code, reason: str, message: str, metadata: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(code, reason, message)
        self.code, self.reason, self.message = code, reason, message
        self.metadata = dict(metadata or {})

    def __str__(self) -> str:
        return f"{self.message} ({self.reason})"

    @property
    def defects(self) -> list[Defect]:
        """What is wrong with the scenario, the ruleset or the edits that were sent."""
        return list(getattr(self.partial, "defects", []))

    @property
    def is_transient(self) -> bool:
        """Whether the same request may succeed a little later."""
        return self.code == Code.UNAVAILABLE or self.reason in ("TIMEOUT", "OVERLOADED")

    @property
    def is_outdated(self) -> bool:
        """Whether the campaign may have moved on since the request was planned."""
        return self.reason in OUTDATED


def translate(error: ConnectError, server: str) -> DaymarchError:
    """The server gives a reason with every error, so one without a reason arose on the way."""
    if error.code == Code.DEADLINE_EXCEEDED:
        return DaymarchError(error.code, "TIMEOUT", f"{server} did not answer in time.")
    for detail in error.details:
        if (info := detail.value(ErrorInfo)) is not None:
            return DaymarchError(error.code, info.reason, error.message, info.metadata)
    if error.code in TURNED_AWAY:
        message = f"{server} does not answer as a Daymarch server: {error.message}"
        return DaymarchError(error.code, "NOT_DAYMARCH", message)
    message = f"{server} cannot be reached: {error.message}"
    return DaymarchError(Code.UNAVAILABLE, "UNREACHABLE", message)
