"""The Compose files, as Compose renders them, with four movement replicas and a real Prometheus."""

import json
import math
import os
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml
from stage import NATS_SERVER, ROOT, SECRETS, Container, Host, Stage, output, succeeds

FOLDER = ROOT / "deploy/compose"
SCALE = {"movement": 4}


def rendered(*files: str, **variables: str) -> Any:
    options = [part for name in files for part in ("--file", str(FOLDER / name))]
    options += ["--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(output("docker-compose", *options, env=SECRETS | variables))["services"]


def queries() -> Iterator[str]:
    for path in sorted((ROOT / "deploy/dashboards").glob("*.json")):
        for panel in json.loads(path.read_text())["panels"]:
            for target in panel["targets"]:
                yield target["expr"].replace("$__rate_interval", "5m")


class Compose(Stage):
    def container(self, name: str, service: Any, replica: int = 0) -> Container:
        own = f"{name}-{replica}"
        mounts = {
            volume["target"]: Path(volume["source"])
            if volume["type"] == "bind"
            else self.volume(volume.get("source", own))
            for volume in service.get("volumes", [])
        }
        programs = {"nats": NATS_SERVER, "prometheus": "prometheus"}
        arguments = service["command"]
        command = self.daymarch(arguments) if "build" in service else [programs[name], *arguments]
        environment = service.get("environment", {})
        return Container(own, self.hosts[name][replica], command, environment, mounts)

    def up(self, services: Any) -> None:
        """Starts NATS and our own services, and waits as `up --wait` does."""
        self.exported = self.collect()
        for name, service in services.items():
            if "build" in service or name == "nats":
                for replica in range(len(self.hosts[name])):
                    self.start(self.container(name, service, replica))
        gateway = self.container("gateway", services["gateway"])
        _, *check = services["gateway"]["healthcheck"]["test"]
        check = [self.localized(text, gateway) for text in check]
        self.eventually("the health check", lambda: succeeds(*check))

    def collect(self) -> set[str]:
        """Listens where the collector would, and notes which signals come."""
        config = yaml.safe_load((FOLDER / "collector.yaml").read_text())
        port = config["receivers"]["otlp"]["protocols"]["http"]["endpoint"].split(":")[1]
        signals: set[str] = set()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                self.rfile.read(int(self.headers["content-length"]))
                signals.add(self.path.removeprefix("/v1/"))
                self.send_response_only(200)
                self.end_headers()

        server = ThreadingHTTPServer((self.hosts["collector"][0], int(port)), Handler)
        threading.Thread(target=self.enterContext(server).serve_forever).start()
        self.addCleanup(server.shutdown)
        return signals

    def start_prometheus(self, service: Any) -> None:
        """With the list that DNS would give, and in more of a hurry."""
        config = yaml.safe_load((FOLDER / "prometheus.yaml").read_text())
        config["global"]["scrape_interval"] = "1s"
        for job in config["scrape_configs"]:
            (dns,) = job.pop("dns_sd_configs")
            found = [address for name in dns["names"] for address in self.hosts[name]]
            job["static_configs"] = [{"targets": [f"{one}:{dns['port']}" for one in found]}]
        copy = self.folder / "prometheus.yaml"
        copy.write_text(yaml.safe_dump(config))
        container = self.container("prometheus", service)
        (inside,) = (path for path, source in container.mounts.items() if source.is_file())
        container.mounts[inside] = copy
        self.start(container)

    def ask(self, query: str) -> list[float]:
        """Prometheus's answer, at the address that Grafana is given."""
        (source,) = yaml.safe_load((FOLDER / "grafana/datasources.yaml").read_text())["datasources"]
        url = self.localized(source["url"], Container("grafana", self.hosts["grafana"][0], []))
        if not succeeds("curl", "--fail", f"{url}/-/ready"):
            return []
        answer = output("curl", "--data-urlencode", f"query={query}", f"{url}/api/v1/query")
        values = (float(series["value"][1]) for series in json.loads(answer)["data"]["result"])
        return [value for value in values if not math.isnan(value)]

    def test_four_replicas_share_the_work_and_every_panel_has_data(self) -> None:
        services = rendered("compose.yaml")
        for name in services:
            self.hosts[name] = [next(self.addresses) for _ in range(SCALE.get(name, 1))]
        self.assertFalse({"container_name", "ports"} & services["movement"].keys())
        self.start_prometheus(services["prometheus"])
        self.up(services)
        gateway = f"{self.hosts['gateway'][0]}:{services['gateway']['ports'][0]['target']}"
        host = Host(f"http://{gateway}", self.volume("orchestrator"))
        host.create()
        self.eventually("all ten to be scraped", lambda: self.ask("up") == [1] * 10)

        turns: list[int] = []

        def has_data(query: str) -> bool:
            """Plays on if not, since a rate needs something to happen between two scrapes."""
            if self.ask(query):
                return True
            turns.append(host.play())
            output("curl", "--data", "{}", f"{host.server}/daymarch.v1.CampaignService/GetCaller")
            return False

        reaches = 'daymarch_requests_total{service="movement", method=~".+/GetReach"}'

        def all_answer() -> bool:
            """Adds a campaign if not, since one that is not busy has a single replica."""
            if len(self.ask(reaches)) == SCALE["movement"]:
                return True
            name = f"c{len(turns)}"
            host.create(name)
            turns.append(host.play(name))
            return False

        self.eventually("each replica to answer", all_answer)
        for query in queries():
            self.eventually(query, lambda: has_data(query))  # noqa: B023
        total = f"sum({reaches})"
        self.eventually("every reach to be counted", lambda: self.ask(total) == [len(turns)])
        for address in self.hosts["movement"][:1] + self.hosts["orchestrator"]:
            output(
                "sh", "-c", f"curl --fail http://{address}:9420/metrics | promtool check metrics"
            )

        self.stop("orchestrator-0")
        pipelines = yaml.safe_load((FOLDER / "collector.yaml").read_text())["service"]["pipelines"]
        self.assertEqual(self.exported, set(pipelines))

    def test_the_second_file_adds_tls(self) -> None:
        self.hosts = {name: [next(self.addresses)] for name in rendered("compose.yaml")}
        tls = self.certificate(self.hosts["gateway"])
        self.up(rendered("compose.yaml", "compose.tls.yaml", DAYMARCH_TLS_FOLDER=str(tls)))
        server = f"https://{self.hosts['gateway'][0]}:7420"
        host = Host(server, self.volume("orchestrator"), ("--ca", tls / "tls.crt"))
        self.assertEqual(host.run("campaign", "list"), {})

    def test_prometheus_takes_its_own_file_and_every_mounted_file_is_there(self) -> None:
        output("promtool", "check", "config", FOLDER / "prometheus.yaml")
        for service in rendered("compose.yaml").values():
            for volume in service.get("volumes", []):
                self.assertTrue(volume["type"] != "bind" or Path(volume["source"]).exists(), volume)

    def test_the_collectors_pipelines_name_only_its_own_parts(self) -> None:
        config = yaml.safe_load((FOLDER / "collector.yaml").read_text())
        for pipeline in config["service"]["pipelines"].values():
            for kind, names in pipeline.items():
                self.assertLessEqual(set(names), set(config[kind]))
