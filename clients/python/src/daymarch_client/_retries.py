import random
import time

from ._errors import DaymarchError
from ._settings import ClientSettings

FIRST_PAUSE = 0.2
LONGEST_PAUSE = 8


class Retries:
    """Paces the attempts at one thing, until its time is up."""

    def __init__(self, settings: ClientSettings, timeout: float) -> None:
        self.failures = 0
        """How many have failed in a row."""
        self._on_retry = settings.on_retry
        self._deadline = time.monotonic() + timeout

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    def after(self, error: DaymarchError) -> None:
        """Waits until the next attempt is due, or raises the error if there is to be none."""
        if not error.is_transient or self.remaining <= 0:
            raise error
        if self._on_retry:
            self._on_retry(error)
        # Chance keeps a server's clients from all coming back at once.
        longest = min(FIRST_PAUSE * 2 ** min(self.failures, 16), LONGEST_PAUSE)
        pause, left = longest * random.uniform(0.5, 1), max(self.remaining, 0)
        self.failures += 1
        time.sleep(min(pause, left))
        if left <= pause:
            raise error
