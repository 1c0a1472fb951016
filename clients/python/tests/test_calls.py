"""Connecting, errors, retries and large messages."""

import os
import re
from unittest.mock import patch

import daymarch_client
from daymarch_client import (
    Code,
    CreateCampaignResponse,
    DaymarchError,
    Order,
    Outcome,
    connect,
    file,
)
from rig import CROWD, CampaignTest, Exchange, crowd

VOLCANO = "10,2"


class Connecting(CampaignTest):
    def test_the_environment_gives_a_server_and_a_token_and_the_token_a_campaign(self) -> None:
        seat = self.campaign.seats[1]
        with patch.dict(
            os.environ, DAYMARCH_SERVER=f"{self.proxy.url}/", DAYMARCH_TOKEN=seat.token
        ):
            client = connect()
        game = client.follow()
        self.assertEqual((game.status.name, game.faction), (self.campaign.name, seat.faction))
        self.assertNotIn(seat.token, repr(client.settings))

    def test_a_link_is_never_sent_the_token_of_the_environment(self) -> None:
        self.enterContext(patch.dict(os.environ, DAYMARCH_TOKEN=self.server.token))
        with self.assertRaisesRegex(ValueError, "token is needed"):
            connect(f"{self.proxy.url}/#campaign=spring")

    def test_a_wrong_address_or_token_is_named_as_such(self) -> None:
        with self.assertRaisesRegex(ValueError, "starts with http"):
            connect(server="127.0.0.1", token="t")
        with self.assertRaisesRegex(DaymarchError, "NOT_DAYMARCH"):
            connect(server=self.proxy.url.removesuffix("march"), token="t")
        with self.assertRaisesRegex(DaymarchError, "BAD_TOKEN"):
            connect(server=self.proxy.url, token="wrong")

    def test_every_request_has_its_method(self) -> None:
        requests = [name for name in dir(daymarch_client) if name.endswith("Request")]
        self.assertIn("TestWebhookRequest", requests)
        for request in requests:
            method = "_".join(re.findall("[A-Z][a-z]+", request)[:-1]).lower()
            self.assertTrue(callable(getattr(self.player, method)), method)


class Errors(CampaignTest):
    def test_a_refusal_has_a_code_a_reason_and_metadata_and_is_not_retried(self) -> None:
        with self.assertRaises(DaymarchError) as raised:
            self.player.get_route(unit="1", to=VOLCANO)
        self.assertEqual(raised.exception.metadata, {"rule": "KM-4"})
        with self.assertRaises(DaymarchError) as raised:
            self.player.mark_ready(turn=7)
        error = raised.exception
        self.assertEqual((error.code, error.reason), (Code.FAILED_PRECONDITION, "WRONG_TURN"))
        self.assertEqual(self.retried, [])

    def test_a_bad_scenario_comes_with_its_defects(self) -> None:
        with self.assertRaises(DaymarchError) as raised:
            self.host.create_campaign(name="bad", scenario=file("\n\n= 1", "bad.toml"))
        error = raised.exception
        self.assertEqual(error.reason, "BAD_SCENARIO")
        self.assertIsInstance(error.partial, CreateCampaignResponse)
        self.assertEqual([(each.file, each.line) for each in error.defects], [("bad.toml", 3)])


class Retrying(CampaignTest):
    def test_a_change_counts_once_through_every_kind_of_failure(self) -> None:
        self.proxy.faults["SendMessage"] += [
            Exchange.lose_answer,
            lambda exchange: exchange.send_error(502),
            lambda exchange: exchange.send_error(504),
            Exchange.hang,
        ]
        self.master.using(patience=1).send_message(text="Once.")
        self.assertEqual([message.text for message in self.player.follow().messages], ["Once."])
        self.assertGreaterEqual(self.proxy.calls.count("SendMessage"), 5)

    def test_a_retry_does_not_land_in_the_next_turn(self) -> None:
        self.proxy.faults["SubmitOrders"].append(lambda _: self.master.resolve_turn())
        with self.assertRaisesRegex(DaymarchError, "WRONG_TURN"):
            self.player.submit_orders(file=file("1 hold"))
        self.assertEqual(self.player.list_orders().orders, [])

    def test_a_lost_answer_is_given_again_in_the_next_turn(self) -> None:
        def lose_and_resolve(exchange: Exchange) -> None:
            exchange.lose_answer()
            self.master.resolve_turn()

        self.proxy.faults["SubmitOrders"].append(lose_and_resolve)
        response = self.player.submit_orders(file=file("1 hold"))
        self.assertEqual((response.turn, response.orders[0].outcome), (1, Outcome.ACCEPTED))
        self.assertEqual((self.retried, self.player.list_orders().orders), (["UNREACHABLE"], []))

    def test_an_overloaded_server_is_asked_again(self) -> None:
        self.addCleanup(self.server.restart)
        self.server.restart("--max-rate=2")
        while "OVERLOADED" not in self.retried:
            self.assertEqual(self.player.get_caller().campaign, self.campaign.name)

    def test_a_call_ends_when_its_time_is_up(self) -> None:
        self.proxy.faults["GetRules"].append(Exchange.hang)
        with self.assertRaisesRegex(DaymarchError, "TIMEOUT"):
            self.player.using(timeout=0.2).get_rules()

    def test_what_could_happen_twice_is_not_sent_again(self) -> None:
        self.server.restart(f"--allow-webhook={self.proxy.url}-hook")
        webhook = self.player.create_webhook(url=f"{self.proxy.url}-hook").webhook
        assert webhook is not None
        self.proxy.faults["TestWebhook"].append(Exchange.lose_answer)
        with self.assertRaisesRegex(DaymarchError, "UNREACHABLE"):
            self.player.test_webhook(webhook=webhook.id)
        self.assertEqual(self.proxy.calls.count("daymarch-hook"), 1)

    def test_a_deletion_whose_answer_is_lost_succeeds(self) -> None:
        self.master.end_campaign()
        self.proxy.faults["DeleteCampaign"].append(Exchange.lose_answer)
        self.master.delete_campaign()
        with self.assertRaisesRegex(DaymarchError, "UNKNOWN_CAMPAIGN"):
            self.master.delete_campaign(turn=1)


class LargeMessages(CampaignTest):
    def test_large_files_go_up_in_parts_and_come_down_whole(self) -> None:
        self.proxy.faults["Upload"] += [Exchange.relay, Exchange.lose_answer]
        self.assertEqual(len(self.master.edit_world(file=crowd()).edits), CROWD)
        export = self.master.export_campaign().data
        self.assertGreater(len(export), 1 << 20)
        self.host.import_campaign(name="copy", export=file(export))
        self.assertEqual(self.host.get_view(campaign="copy"), self.master.get_view())

    def test_a_file_that_a_restart_has_lost_is_uploaded_again(self) -> None:
        self.proxy.faults["SubmitOrders"].append(lambda _: self.server.restart())
        text = f"# {'é' * 100}\n" * 6000 + "1 hold"
        (verdict,) = self.player.submit_orders(file=file(text, "long.orders")).orders
        self.assertEqual((verdict.file, verdict.line), ("long.orders", 6001))

    def test_a_request_that_a_proxy_would_refuse_is_not_sent(self) -> None:
        with self.assertRaisesRegex(DaymarchError, "as text.*TOO_LARGE"):
            self.player.submit_orders(orders=[Order(unit="u" * 64)] * 20_000)
        self.assertNotIn("SubmitOrders", self.proxy.calls)
