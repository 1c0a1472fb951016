from dataclasses import replace
from typing import Unpack

from ._api import Api
from ._game import Game
from ._settings import Changes, check_settings, settings_from

# A mistyped address should not take long to show.
CONNECT_TIMEOUT = 10


class Client(Api):
    """Calls the server with one token. It needs no closing, and threads may share it."""

    def using(self, **changes: Unpack[Changes]) -> "Client":
        """A client like this one, with some settings changed."""
        check_settings(changes)
        return Client(replace(self.settings, **changes))

    def follow(self) -> Game:
        """Takes a copy of the campaign, which can then be kept up to date."""
        return Game(self.settings)


def connect(link: str | None = None, /, **given: Unpack[Changes]) -> Client:
    """Makes a client from an invitation link, or from `server` and `token`.

    Those default to DAYMARCH_SERVER and DAYMARCH_TOKEN. It checks the token, and learns a seat's
    campaign.
    """
    check_settings(given)
    client = Client(settings_from(link, given))
    caller = client.using(timeout=given.get("timeout", CONNECT_TIMEOUT)).get_caller()
    return client.using(campaign=client.settings.campaign or caller.campaign)
