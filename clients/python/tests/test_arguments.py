"""What a program can get wrong if no type checker has seen it."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from daymarch_client import Oneof, Order, Role, Settings, connect, file
from rig import CampaignTest


def untyped(function: Callable[..., object], *args: object, **fields: object) -> Any:
    return function(*args, **fields)


class Arguments(CampaignTest):
    def assert_refused(self, words: str, function: Callable[..., object], **given: object) -> None:
        """The error has the words, with anything in place of "*", and nothing is sent."""
        before = len(self.proxy.calls)
        pattern = ".*".join(map(re.escape, words.split("*")))
        with self.subTest(words), self.assertRaisesRegex(TypeError, pattern):
            function(**given)
        self.assertEqual(self.proxy.calls[before:], [])

    def test_a_wrong_field_is_named(self) -> None:
        submit, create = self.player.submit_orders, self.host.create_campaign
        self.assert_refused("`file`*file(...)", submit, file="1 hold")
        self.assert_refused("`orders[0]`*file(...)", submit, orders=["1 hold"])
        self.assert_refused("`flie`*mean `file`", submit, flie=file("1 hold"))
        self.assert_refused("`asFaction`*mean `as_faction`", self.master.get_view, asFaction="a")
        self.assert_refused("`validate_only`*bool", self.master.edit_world, validate_only="false")
        self.assert_refused("`turn`*int", submit, turn=False)
        self.assert_refused("`cursor`*str", self.player.watch, cursor=1)
        self.assert_refused("`bots`*list", create, bots="horde")
        self.assert_refused("`content`*str", file, content=5)
        for mode in ("IN_SEQUENCE", Role.PLAYER, 77):
            self.assert_refused("`mode`*Mode.IN_SEQUENCE", create, mode=mode)

    def test_a_wrong_field_is_found_at_any_depth(self) -> None:
        settings = untyped(Settings, grace=5)
        self.assert_refused(
            "`settings.grace`*Duration", self.host.create_campaign, settings=settings
        )
        for words, kind in [
            ("`orders[0].kind`*Oneof", "hold"),
            ("`orders[0].kind`*mean `hold`", untyped(Oneof, "hodl", Order.Hold())),
            ("`orders[0].kind.move.to`*str", untyped(Oneof, "move", untyped(Order.Move, to=1))),
        ]:
            self.assert_refused(
                words, self.player.submit_orders, orders=[untyped(Order, kind=kind)]
            )

    def test_a_wrong_setting_is_named(self) -> None:
        uses: list[Callable[..., object]] = [partial(connect, self.proxy.url), self.master.using]
        for use in uses:
            self.assert_refused("`asFaction`*mean `as_faction`", use, asFaction="horde")
            self.assert_refused("`as_faction`*str", use, as_faction=None)
            self.assert_refused("`timeout`*float", use, timeout="5")
        self.assert_refused("as_faction", self.master.follow, as_faction="horde")
        self.assert_refused("timeout_ms", self.player.follow().wait_for_go, timeout_ms=5)
