"""The Dockerfile, which no test builds."""

import json
import tomllib

from stage import ROOT, Container, Host, Stage, dockerfile, succeeds


class Image(Stage):
    def test_its_user_is_a_number_and_not_root(self) -> None:
        self.assertNotIn(0, map(int, dockerfile("USER").split(":")))

    def test_its_build_has_the_compiler_and_the_members_that_the_workspace_needs(self) -> None:
        workspace = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]
        compiler = f"FROM rust:{workspace['package']['rust-version']}-"
        self.assertIn(compiler, (ROOT / "deploy/Dockerfile").read_text())
        sent = (ROOT / "deploy/Dockerfile.dockerignore").read_text().splitlines()
        for member in workspace["members"]:
            self.assertIn("!" + member.split("/")[0], sent)

    def test_its_command_hosts_a_campaign_on_the_port_that_it_exposes(self) -> None:
        address, data = next(self.addresses), self.volume("data")
        mounts = {path: data for path in json.loads(dockerfile("VOLUME"))}
        command = self.daymarch(json.loads(dockerfile("CMD")))
        self.start(Container("daymarch", address, command, mounts=mounts))
        host = Host(f"http://{address}:{dockerfile('EXPOSE')}", data)
        self.eventually("readiness", lambda: succeeds("curl", "--fail", f"{host.server}/readyz"))
        host.create()
        self.assertEqual(host.play(), 1)
        self.stop("daymarch")
