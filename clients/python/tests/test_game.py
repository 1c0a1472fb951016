"""The live copy. After every break it must be what a new snapshot shows."""

import os
import signal
from pathlib import Path
from signal import SIGINT
from threading import Event

from daymarch_client import DaymarchError, Game, Occupant, Stale, connect, file
from rig import CROWD, CampaignTest, Exchange, crowd


class Following(CampaignTest):
    def setUp(self) -> None:
        super().setUp()
        self.game = self.player.follow()

    def play_turn(self) -> None:
        farthest = self.player.get_reach(unit="2").places[-1].place
        self.player.submit_orders(file=file(f"2 move {farthest}"))
        self.master.resolve_turn()

    def test_it_follows_turns_edits_and_messages(self) -> None:
        updates = self.game.updates()
        next(updates)
        self.play_turn()
        self.master.edit_world(file=file("remove unit 1"))
        self.master.send_message(text="Rain.")
        while not self.game.messages or "1" in self.game.units:
            self.assertTrue(next(updates).cursor)
        self.assertEqual((self.game.turn, self.proxy.calls.count("Watch")), (2, 1))
        self.game.refresh()
        self.assert_current(self.game)

    def test_it_picks_up_after_a_cut_stream_and_a_failing_proxy(self) -> None:
        def cut(exchange: Exchange) -> None:
            exchange.relay(messages=1)
            self.play_turn()

        self.proxy.faults["Watch"] += [cut, lambda exchange: exchange.send_error(502)]
        self.assertTrue(self.game.wait_for_next_turn())
        self.assertEqual(self.retried, ["UNREACHABLE", "UNREACHABLE"])
        self.assert_current(self.game)

    def test_it_gives_up_a_silent_stream(self) -> None:
        def fall_silent(exchange: Exchange) -> None:
            exchange.relay(messages=1)
            self.play_turn()
            exchange.hang()

        game = self.player.using(patience=0.5).follow()
        self.proxy.faults["Watch"].append(fall_silent)
        game.wait_for_next_turn()
        self.assertIn("TIMEOUT", self.retried)
        self.assert_current(game)

    def test_it_outlasts_the_server(self) -> None:
        updates = self.game.updates()
        next(updates)
        self.server.restart()
        self.play_turn()
        self.assertEqual((next(updates).turn, self.retried), (2, ["UNREACHABLE"]))
        self.assert_current(self.game)

    def test_an_update_that_is_cut_between_pieces_is_applied_whole_and_once(self) -> None:
        sizes: list[int] = []
        game: Game = self.master.using(on_retry=lambda _: sizes.append(len(game.units))).follow()
        before = len(game.units)
        self.master.edit_world(file=crowd())
        self.proxy.faults["Watch"].append(lambda exchange: exchange.relay(messages=1))
        self.assertEqual((len(next(game.updates()).units), sizes), (CROWD, [before]))
        self.assert_current(game)

    def test_a_rerun_replaces_the_copy(self) -> None:
        start = self.game.units["2"].at
        self.play_turn()
        self.game.refresh()
        self.assertNotEqual(self.game.units["2"].at, start)
        self.master.rerun_turn(file=file("faction marches\n2 hold"))
        self.assertEqual(next(self.game.updates()).stale, Stale.RERUN)
        self.assertEqual(self.game.units["2"].at, start)
        self.assert_current(self.game)

    def test_an_expired_cursor_replaces_the_copy(self) -> None:
        self.master.edit_world(file=file("remove unit 1"))
        for _ in range(7):
            self.master.resolve_turn()
        self.assertEqual(next(self.game.updates()).stale, Stale.EXPIRED)
        self.assert_current(self.game)

    def test_revised_rules_are_fetched(self) -> None:
        ruleset = Path(os.environ["DAYMARCH_GAMES"], "medokh/ruleset.toml").read_text()
        self.master.revise_rules(ruleset=file(ruleset.replace(self.game.rules.name, "Revised")))
        self.proxy.faults["GetRules"].append(Exchange.lose_answer)
        self.game.refresh()
        self.assertEqual(self.game.rules.name, "Revised")
        self.assert_current(self.game)

    def test_a_wait_within_a_loop_of_updates_applies_nothing_twice(self) -> None:
        updates = self.game.updates()
        next(updates)
        self.play_turn()
        self.game.wait_for_next_turn()
        self.assertEqual(next(updates).items, [])
        self.assert_current(self.game)

    def test_it_ends_when_the_token_is_revoked(self) -> None:
        updates = self.game.updates()
        next(updates)
        self.master.update_seat(seat="marches", occupant=Occupant.NOBODY)
        with self.assertRaisesRegex(DaymarchError, "BAD_TOKEN"):
            list(updates)

    def test_ctrl_c_ends_a_wait_while_the_server_is_silent(self) -> None:
        heard, cut = Event(), Event()

        def press_ctrl_c(exchange: Exchange) -> None:
            os.kill(os.getpid(), SIGINT)
            if not heard.wait(30):
                cut.set()

        self.proxy.faults["Watch"].append(press_ctrl_c)
        self.addCleanup(signal.signal, SIGINT, signal.signal(SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            self.game.wait_for_end()
        heard.set()
        self.assertFalse(cut.is_set())

    def test_a_change_is_for_the_turn_that_the_copy_shows(self) -> None:
        self.master.resolve_turn()
        with self.assertRaisesRegex(DaymarchError, "WRONG_TURN") as raised:
            self.game.mark_ready()
        self.assertTrue(raised.exception.is_outdated)

    def test_goes_in_sequence_are_waited_for_until_the_end(self) -> None:
        created = self.host.create_campaign(name="goes", demo="old-world")
        red, blue = (connect(server=self.proxy.url, token=s.token).follow() for s in created.seats)
        self.assertTrue(red.wait_for_go())
        with self.assertRaisesRegex(DaymarchError, "TIMEOUT"):
            blue.wait_for_go(timeout=0.2)
        red.mark_ready()
        red.refresh()
        self.assertEqual((red.is_my_go, blue.wait_for_go(), blue.is_my_go), (False, True, True))
        self.host.end_campaign(campaign="goes", winners=["blue"])
        ending = red.wait_for_end()
        self.assertEqual((ending and ending.winners, blue.wait_for_go()), (["blue"], False))
