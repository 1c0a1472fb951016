"""Plays a few turns of a new campaign through the gRPC API, in every faction's seat.

Usage: play.py SCENARIO NAME, with DAYMARCH_SERVER set and the host's token in DAYMARCH_TOKEN.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import grpc
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from daymarch.v1.campaign_pb2 import CreateCampaignRequest
from daymarch.v1.campaign_pb2_grpc import CampaignServiceStub
from daymarch.v1.files_pb2 import File
from daymarch.v1.movement_pb2 import GetReachRequest
from daymarch.v1.movement_pb2_grpc import MovementServiceStub
from daymarch.v1.orders_pb2 import Order
from daymarch.v1.report_pb2 import GetReportRequest
from daymarch.v1.reporting_pb2 import GetSnapshotRequest, WatchRequest, WatchResponse
from daymarch.v1.reporting_pb2_grpc import ReportingServiceStub
from daymarch.v1.status_pb2 import Seat, Settings
from daymarch.v1.turns_pb2 import MarkReadyRequest, ResolveTurnRequest, SubmitOrdersRequest
from daymarch.v1.turns_pb2_grpc import TurnServiceStub

TURNS = 3

Response = TypeVar("Response", bound=Message)


def bearer(token: str) -> tuple[tuple[str, str]]:
    return (("authorization", f"Bearer {token}"),)


def merged(pieces: Iterable[Response]) -> Response:
    """A response that can grow with the world comes in pieces."""
    whole, *rest = pieces
    for piece in rest:
        whole.MergeFrom(piece)
    return whole


class Player:
    """One seat, with the units that it knows of."""

    def __init__(self, channel: grpc.Channel, campaign: str, seat: Seat) -> None:
        self.movement = MovementServiceStub(channel)
        self.reporting = ReportingServiceStub(channel)
        self.turns = TurnServiceStub(channel)
        self.campaign, self.faction, self.token = campaign, seat.faction, bearer(seat.token)
        self.take_snapshot()

    def take_snapshot(self) -> None:
        request = GetSnapshotRequest(campaign=self.campaign)
        snapshot = merged(self.reporting.GetSnapshot(request, metadata=self.token))
        self.turn, self.cursor = snapshot.turn, snapshot.cursor
        self.units = {unit.id: unit for unit in snapshot.units}

    def wait_for(self, turn: int) -> None:
        """Follows the stream from where it was left, until that turn is open."""
        while self.turn < turn:
            request = WatchRequest(campaign=self.campaign, cursor=self.cursor)
            stream = self.reporting.Watch(request, metadata=self.token)
            update = WatchResponse()
            for piece in stream:
                update.MergeFrom(piece)
                if update.stale:
                    self.take_snapshot()
                elif update.cursor:
                    self.apply(update)
                    update = WatchResponse()
                if self.turn >= turn:
                    break
            stream.cancel()

    def apply(self, update: WatchResponse) -> None:
        self.turn, self.cursor = update.turn, update.cursor
        self.units.update((unit.id, unit) for unit in update.units)
        for vanished in update.vanished_units:
            self.units.pop(vanished, None)

    def march(self, unit: str) -> Order:
        """An order to go as far as the unit can."""
        request = GetReachRequest(campaign=self.campaign, unit=unit)
        places = merged(self.movement.GetReach(request, metadata=self.token)).places
        if not places:
            return Order(unit=unit, hold=Order.Hold())
        return Order(unit=unit, move=Order.Move(to=places[-1].place))

    def play_turn(self) -> None:
        """With a request id and the turn, a call whose answer is lost can safely be sent again."""
        own = [unit.id for unit in self.units.values() if unit.faction == self.faction]
        if orders := [self.march(unit) for unit in own]:
            submission = SubmitOrdersRequest(
                campaign=self.campaign, request_id=str(uuid4()), turn=self.turn, orders=orders
            )
            merged(self.turns.SubmitOrders(submission, metadata=self.token))
        ready = MarkReadyRequest(campaign=self.campaign, request_id=str(uuid4()), turn=self.turn)
        self.turns.MarkReady(ready, metadata=self.token)

    def print_report(self) -> None:
        request = GetReportRequest(campaign=self.campaign)
        report = merged(self.reporting.GetReport(request, metadata=self.token))
        print(f"Turn {report.turn}, {report.faction}:")
        for verdict in report.orders:
            print(f"  {verdict.text}: {verdict.message or 'Done.'}")


def play(channel: grpc.Channel, host_token: str, scenario: Path, name: str) -> list[Player]:
    request = CreateCampaignRequest(
        name=name,
        request_id=str(uuid4()),
        scenario=File(name=scenario.name, data=scenario.read_bytes()),
        settings=Settings(resolve_when_ready=True),
    )
    campaigns = CampaignServiceStub(channel)
    created = merged(campaigns.CreateCampaign(request, metadata=bearer(host_token)))
    players = [Player(channel, name, seat) for seat in created.seats]
    for turn in range(1, TURNS + 1):
        for player in players:
            player.play_turn()
        # The last to be ready has ended the turn, unless it is waiting on a question.
        defaults = ResolveTurnRequest(campaign=name, turn=turn, take_defaults=True)
        TurnServiceStub(channel).ResolveTurn(defaults, metadata=bearer(host_token))
        for player in players:
            player.wait_for(turn + 1)
            player.print_report()
    return players


def reason(error: grpc.RpcError) -> str:
    """The stable reason that a program should go by; empty if the connection failed."""
    info = ErrorInfo()
    if isinstance(error, grpc.Call) and (status := rpc_status.from_call(error)):
        for detail in status.details:
            detail.Unpack(info)
    return str(info.reason)


def connect() -> grpc.Channel:
    server = os.environ.get("DAYMARCH_SERVER", "http://127.0.0.1:7420")
    return grpc.insecure_channel(server.removeprefix("http://"))


def main() -> None:
    if len(sys.argv) != 3 or "DAYMARCH_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        with connect() as channel:
            play(channel, os.environ["DAYMARCH_TOKEN"], Path(sys.argv[1]), sys.argv[2])
    except grpc.RpcError as error:
        sys.exit(f"error: {error.details()} ({reason(error) or error.code().name})")
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
