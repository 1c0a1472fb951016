import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import NoneType
from typing import Any, TypedDict
from urllib.parse import SplitResult, parse_qsl, urlsplit

from ._checks import check_names, check_type
from ._errors import DaymarchError


@dataclass(frozen=True, kw_only=True)
class ClientSettings:
    server: str
    """The server's address, with any path under which a proxy serves it."""
    token: str = field(repr=False)
    campaign: str = ""
    """The campaign of every request that names none."""
    as_faction: str = ""
    """The faction as which a game master acts."""
    timeout: float = 120
    """How many seconds a call may take, with its retries."""
    patience: float = 40
    """How many seconds the server may be silent before the connection is taken for lost."""
    on_retry: Callable[[DaymarchError], object] | None = None
    """Hears of each failure that will be followed by another attempt."""
    ca: bytes | None = None
    """Certificates to trust beside the system's, in PEM."""


class Changes(TypedDict, total=False):
    """Some of `ClientSettings`."""

    server: str
    token: str
    campaign: str
    as_faction: str
    timeout: float
    patience: float
    on_retry: Callable[[DaymarchError], object] | None
    ca: bytes | None


# The other settings are strings.
TYPES: dict[str, tuple[Any, ...]] = {
    "timeout": (float, int),
    "patience": (float, int),
    "on_retry": (Callable, NoneType),
    "ca": (bytes, NoneType),
}


def check_settings(given: Mapping[str, object]) -> None:
    check_names(given, Changes.__annotations__, "a setting")
    for name, value in given.items():
        check_type(value, TYPES.get(name, (str,)), name)


def settings_from(link: str | None, given: Changes) -> ClientSettings:
    """What is given wins over the link, and the link over the environment."""
    default = link or os.environ.get("DAYMARCH_SERVER") or "http://127.0.0.1:7420"
    url = parse_address(given.get("server", default))
    invitation = dict(parse_qsl(parse_address(link).fragment)) if link else {}
    # A link may come from anyone, so the environment's token is never sent to its address.
    known = invitation.get("token", "") if link else os.environ.get("DAYMARCH_TOKEN", "")
    token = given.get("token", known).strip()
    if not re.fullmatch("[!-~]+", token):
        raise ValueError(
            "A token is needed: give a whole invitation link or `token`, or set DAYMARCH_TOKEN."
        )
    path = url.path.removesuffix("/index.html").rstrip("/")
    chosen: Changes = {
        "campaign": invitation.get("campaign", ""),
        "as_faction": invitation.get("as", ""),
        **given,
        "server": f"{url.scheme}://{url.netloc}{path}",
        "token": token,
    }
    return ClientSettings(**chosen)


def parse_address(address: str) -> SplitResult:
    url = urlsplit(address.strip())
    if url.scheme not in ("http", "https") or not url.netloc:
        # The address is not quoted, since it may hold a token.
        raise ValueError("An address or a link starts with http:// or https://.")
    return url
