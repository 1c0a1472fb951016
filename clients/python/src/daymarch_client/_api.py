import math
from collections.abc import Callable, Iterator
from typing import Any
from uuid import uuid4

from connectrpc.method import MethodInfo
from protobuf import Message

from . import _transport
from ._calls import call
from ._checks import check_message
from ._generated.messages import CampaignStatus, WatchRequest, WatchResponse
from ._generated.methods import Methods
from ._rpc import Request, Response
from ._settings import ClientSettings


class Api(Methods):
    """Every method of every service."""

    def __init__(self, settings: ClientSettings) -> None:
        self.settings = settings

    def watch(self, *, cursor: str, timeout: float = math.inf) -> Iterator[WatchResponse]:
        """One stream of whole updates, which raises if it breaks. A `Game` picks up after that."""
        request = WatchRequest(cursor=cursor)
        check_message(request)
        self._set_scope(request)
        return _transport.watch(self.settings, request, timeout)

    def _call(self, method: MethodInfo[Request, Response], request: Request) -> Response:
        check_message(request)
        self._set_scope(request)
        if hasattr(request, "request_id"):
            fill(request, "request_id", lambda: str(uuid4()))
            fill(request, "turn", lambda: self._intended_turn(request))
        return call(self.settings, method, request)

    def _set_scope(self, request: Message[Any]) -> None:
        fill(request, "campaign", lambda: self.settings.campaign)
        fill(request, "as_faction", lambda: self.settings.as_faction)

    def _intended_turn(self, request: Any) -> int:
        """The turn that a change is meant for, if it names none."""
        response = self.get_campaign(campaign=request.campaign, as_faction=request.as_faction)
        return (response.status or CampaignStatus()).turn


def fill(request: Message[Any], field: str, value: Callable[[], object]) -> None:
    """Sets a field, if the request has one of that name and it is empty."""
    if hasattr(request, field) and not getattr(request, field):
        setattr(request, field, value())
