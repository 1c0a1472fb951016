import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ._api import Api
from ._errors import DaymarchError
from ._generated import messages as v1
from ._retries import Retries
from ._settings import ClientSettings

TAKES_ORDERS = (v1.CampaignState.OPEN, v1.CampaignState.PAUSED, v1.CampaignState.HELD)


class Game(Api):
    """A campaign as its token may know it, with every method of the API.

    A change is for the turn that the copy shows. The copy changes only inside `updates`, `refresh`
    and the waits, and always by whole updates. Keep it to one thread.
    """

    turn: int
    """The open turn."""
    seasons: list[str]
    rules: v1.GetRulesResponse
    status: v1.CampaignStatus
    factions: dict[str, v1.Faction]
    places: dict[str, v1.Place]
    units: dict[str, v1.Unit]
    questions: list[v1.Question]
    messages: list[v1.ReportMessage]
    feed: list[v1.FeedItem]
    """The faction's news, from the start of the turn in which the last snapshot was taken."""

    def __init__(self, settings: ClientSettings) -> None:
        """Use `Client.follow`."""
        super().__init__(settings)
        # Counts the updates, so that a stream can tell that another has overtaken it.
        self._version = 0
        self._load(self)

    @property
    def faction(self) -> str:
        """The caller's own; empty for a game master."""
        return self.status.faction

    @property
    def my_units(self) -> list[v1.Unit]:
        return [unit for unit in self.units.values() if unit.faction == self.faction]

    @property
    def my_questions(self) -> list[v1.Question]:
        """The questions that wait for the caller's answer, without battles that are put off."""
        return [
            question
            for question in self.questions
            if question.faction == self.faction and not question.put_off
        ]

    @property
    def is_my_go(self) -> bool:
        """Whether the caller can give orders now, and has not said that it is ready."""
        status = self.status
        # A game master who acts as a faction speaks for all of its seats.
        own = [s for s in status.seats if s.faction == self.faction and status.seat in ("", s.id)]
        return (
            any(seat.role == v1.Role.PLAYER and not seat.ready and not seat.out for seat in own)
            and status.turn == self.turn
            and status.state in TAKES_ORDERS
            and (status.mode != v1.Mode.IN_SEQUENCE or status.go == self.faction)
        )

    @property
    def is_over(self) -> bool:
        """Whether the campaign has ended, or is archived."""
        return self.status.state in (v1.CampaignState.ENDED, v1.CampaignState.ARCHIVED)

    def updates(self, timeout: float = math.inf) -> Iterator[v1.WatchResponse]:
        """Applies each update and then yields it. The first comes at once.

        After a break it picks up where it was, and it ends only with an error that a retry cannot
        mend. An update that is `stale` has replaced the whole copy.
        """
        retries = Retries(self.settings, timeout)
        while True:
            try:
                version = self._version
                for update in self.watch(cursor=self._cursor, timeout=retries.remaining):
                    if version != self._version:
                        break
                    applied = self._take(
                        update, Api(replace(self.settings, timeout=retries.remaining))
                    )
                    version, retries.failures = self._version, 0
                    yield applied
            except DaymarchError as error:
                retries.after(error)

    def refresh(self) -> None:
        """Brings the copy up to date."""
        self.wait_until(lambda: True, self.settings.timeout)

    def wait_until(self, condition: Callable[[], object], timeout: float = math.inf) -> None:
        """Brings the copy up to date, and keeps it so until the condition holds."""
        for _ in self.updates(timeout):
            if condition():
                return

    def wait_for_go(self, timeout: float = math.inf) -> bool:
        """Waits for orders to give or a question to answer. False if the campaign is over."""
        self.wait_until(lambda: self.is_over or self.is_my_go or self.my_questions, timeout)
        return not self.is_over

    def wait_for_next_turn(self, timeout: float = math.inf) -> bool:
        """Waits until a later turn is open than the copy shows. False if the campaign is over."""
        turn = self.turn
        self.wait_until(lambda: self.is_over or min(self.turn, self.status.turn) > turn, timeout)
        return not self.is_over

    def wait_for_end(self, timeout: float = math.inf) -> v1.Ending | None:
        """Waits until the campaign is over. One that was only archived has no `Ending`."""
        self.wait_until(lambda: self.is_over, timeout)
        return self.status.ending

    def _intended_turn(self, request: Any) -> int:
        return self.turn

    def _take(self, update: v1.WatchResponse, api: Api) -> v1.WatchResponse:
        """Fetches what an update calls for, and only then changes the copy."""
        if update.stale:
            snapshot = self._load(api)
            snapshot.stale = update.stale
            return snapshot
        if update.rules_revised:
            self.rules = api.get_rules()
        self._apply(update)
        return update

    def _load(self, api: Api) -> v1.WatchResponse:
        """Replaces the copy with a snapshot, and returns that as an update."""
        snapshot = api.get_snapshot()
        self.rules = api.get_rules()
        shared = [field for field in snapshot if hasattr(v1.WatchResponse(), field.name)]
        update = v1.WatchResponse(**{field.name: snapshot[field] for field in shared})
        self.factions, self.places, self.units, self.feed = {}, {}, {}, []
        self._apply(update)
        return update

    def _apply(self, update: v1.WatchResponse) -> None:
        self.factions.update((faction.id, faction) for faction in update.factions)
        self.places.update((place.id, place) for place in update.places)
        self.units.update((unit.id, unit) for unit in update.units)
        for vanished in update.vanished_units:
            self.units.pop(vanished, None)
        self.feed.extend(update.items)
        if update.status is not None:
            self.status = update.status
            self.questions, self.messages = update.questions, update.messages
        self.turn, self.seasons, self._cursor = update.turn, update.seasons, update.cursor
        self._version += 1
