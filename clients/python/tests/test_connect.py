"""The server, as Connect's own client finds it with nothing of this package in between."""

from itertools import product

from connectrpc.client import ConnectClientSync, ResponseMetadata
from connectrpc.code import Code
from connectrpc.codec import proto_binary_codec, proto_json_codec
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError

from daymarch_client import GetRulesRequest, GetViewRequest, WatchRequest
from daymarch_client._generated.google.rpc.error_info_pb import ErrorInfo
from daymarch_client._generated.methods import GET_RULES, GET_VIEW, WATCH
from rig import CampaignTest


class BareClient(CampaignTest):
    def setUp(self) -> None:
        super().setUp()
        self.headers = {"authorization": f"Bearer {self.server.token}"}
        self.clients = {
            (codec.name(), bool(gzip)): ConnectClientSync(
                self.server.url,
                codec=codec,
                send_compression=gzip,
                accept_compression=[gzip] if gzip else [],
            )
            for codec, gzip in product(
                [proto_binary_codec(), proto_json_codec()], [GzipCompression(), None]
            )
        }

    def test_a_unary_call(self) -> None:
        request = GetRulesRequest(campaign=self.campaign.name)
        for kind, client in self.clients.items():
            with self.subTest(kind):
                rules = client.execute_unary(
                    method=GET_RULES, request=request, headers=self.headers
                )
                self.assertEqual((rules.id, rules), ("medokh", self.master.get_rules()))

    def test_a_stream(self) -> None:
        request = GetViewRequest(campaign=self.campaign.name)
        for (codec, gzip), client in self.clients.items():
            with self.subTest((codec, gzip)), ResponseMetadata() as response:
                (view,) = client.execute_server_stream(
                    method=GET_VIEW, request=request, headers=self.headers
                )
                encoding = response.headers.get("connect-content-encoding")
                self.assertEqual((view, encoding == "gzip"), (self.master.get_view(), gzip))

    def test_an_error_has_its_code_and_details(self) -> None:
        for kind, client in self.clients.items():
            with self.subTest(kind):
                rules, view = GetRulesRequest(campaign="none"), GetViewRequest(campaign="none")
                with self.assertRaises(ConnectError) as unary:
                    client.execute_unary(method=GET_RULES, request=rules, headers=self.headers)
                with self.assertRaises(ConnectError) as stream:
                    list(
                        client.execute_server_stream(
                            method=GET_VIEW, request=view, headers=self.headers
                        )
                    )
                for error in (unary.exception, stream.exception):
                    info = error.details[0].value(ErrorInfo)
                    self.assertEqual(error.code, Code.NOT_FOUND)
                    self.assertEqual(info, ErrorInfo(reason="UNKNOWN_CAMPAIGN", domain="daymarch"))

    def test_a_passed_deadline(self) -> None:
        request = WatchRequest(
            campaign=self.campaign.name, cursor=self.master.get_snapshot().cursor
        )
        for kind, client in self.clients.items():
            with self.subTest(kind):
                updates = client.execute_server_stream(
                    method=WATCH, request=request, headers=self.headers, timeout_ms=100
                )
                with self.assertRaises(ConnectError) as raised:
                    list(updates)
                self.assertEqual(raised.exception.code, Code.DEADLINE_EXCEEDED)
