"""The client against a real server, which `scripts/test-clients` starts."""

import os
import unittest
from pathlib import Path

import grpc

import play

SCENARIO = Path(__file__).parents[2] / "games/medokh/demo.toml"


class Playing(unittest.TestCase):
    def test_a_snapshot_and_the_stream_come_to_a_later_snapshot(self) -> None:
        with play.connect() as channel:
            players = play.play(channel, os.environ["DAYMARCH_TOKEN"], SCENARIO, "followed")
            self.assertGreater(len(players), 1)
            for player in players:
                followed = player.units
                player.take_snapshot()
                self.assertEqual((player.turn, player.units), (play.TURNS + 1, followed))

    def test_an_error_has_a_reason(self) -> None:
        with play.connect() as channel, self.assertRaises(grpc.RpcError) as raised:
            play.play(channel, "guess", SCENARIO, "refused")
        self.assertEqual(play.reason(raised.exception), "BAD_TOKEN")
