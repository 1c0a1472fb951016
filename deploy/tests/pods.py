"""Kubernetes manifests as kustomize renders them, with their pods as processes."""

import re
from functools import cache, partial
from pathlib import Path
from typing import Any

import yaml
from stage import NATS_SERVER, ROOT, SECRETS, Container, Host, Stage, output, succeeds


@cache
def rendered(manifests: str) -> list[Any]:
    return list(yaml.safe_load_all(output("kustomize", "build", ROOT / "deploy" / manifests)))


class Pods(Stage):
    # Their folder in deploy/.
    manifests: str

    def objects(self, *kinds: str) -> dict[str, Any]:
        return {
            one["metadata"]["name"]: one for one in rendered(self.manifests) if one["kind"] in kinds
        }

    def workloads(self) -> dict[str, Any]:
        return {
            name: one["spec"] for name, one in self.objects("Deployment", "StatefulSet").items()
        }

    def selected(self, labels: dict[str, str]) -> list[str]:
        return [
            name
            for name, spec in self.workloads().items()
            if labels.items() <= spec["template"]["metadata"]["labels"].items()
        ]

    def only_container(self, workload: str) -> Any:
        (container,) = self.workloads()[workload]["template"]["spec"]["containers"]
        return container

    def port(self, workload: str, name: str | int) -> int:
        ports = self.only_container(workload)["ports"]
        return next(int(one["containerPort"]) for one in ports if name in one.values())

    def environment(self, container: Any, fields: dict[str, str]) -> dict[str, str]:
        """As the kubelet makes it."""
        maps = {name: one["data"] for name, one in self.objects("ConfigMap").items()}
        backup = {"DAYMARCH_BACKUP": (self.folder / "backup").as_uri()}
        secrets = {"daymarch": SECRETS, "backup": backup}
        variables: dict[str, str] = {}
        for source in container.get("envFrom", []):
            ((kind, reference),) = source.items()
            variables |= {"configMapRef": maps, "secretRef": secrets}[kind][reference["name"]]
        for variable in container.get("env", []):
            match variable:
                case {"valueFrom": {"fieldRef": {"fieldPath": path}}}:
                    value = fields[path]
                case {"valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}:
                    value = secrets[secret][key]
                case _:
                    value = re.sub(
                        r"\$\((\w+)\)", lambda name: variables[name[1]], variable["value"]
                    )
            variables[variable["name"]] = value
        return variables

    def passes(self, workload: str, address: str, probe: Any) -> bool:
        if "grpc" in probe:
            target = f"{address}:{probe['grpc']['port']}"
            check = (
                "grpcurl",
                "-plaintext",
                "-max-time",
                "1",
                target,
                "grpc.health.v1.Health/Check",
            )
            return succeeds(*check) and '"SERVING"' in output(*check)
        get = probe["httpGet"]
        port = self.port(workload, get["port"])
        url = f"{get.get('scheme', 'http')}://{address}:{port}{get['path']}"
        # The kubelet checks no certificate either.
        return succeeds("curl", "--fail", "--insecure", url)

    def mounts(self, workload: str, pod: str) -> dict[str, Path]:
        spec = self.workloads()[workload]
        claims = [{"name": one["metadata"]["name"]} for one in spec.get("volumeClaimTemplates", [])]
        volumes = {}
        for volume in claims + spec["template"]["spec"].get("volumes", []):
            folder = self.volume(f"{volume['name']}-{pod}")
            if "secret" in volume:
                folder = self.secrets[volume["secret"]["secretName"]]
            if "configMap" in volume:
                for name, text in self.objects("ConfigMap")[volume["configMap"]["name"]][
                    "data"
                ].items():
                    (folder / name).write_text(text)
            volumes[volume["name"]] = folder
        mounts = self.only_container(workload)["volumeMounts"]
        return {mount["mountPath"]: volumes[mount["name"]] for mount in mounts}

    def start_pod(self, workload: str, number: int, address: str) -> None:
        container, pod = self.only_container(workload), f"{workload}-{number}"
        arguments = container["args"]
        is_ours = container["image"] == "daymarch"
        command = self.daymarch(arguments) if is_ours else [NATS_SERVER, *arguments]
        variables = self.environment(container, {"metadata.name": pod, "status.podIP": address})
        self.start(Container(pod, address, command, variables, self.mounts(workload, pod)))

    def start_pods(self) -> tuple[Host, Host]:
        """Once all pass their probes, gives the host at each gateway."""
        replicas = {name: spec.get("replicas") for name, spec in self.workloads().items()}
        for scaler in self.objects("HorizontalPodAutoscaler").values():
            replicas[scaler["spec"]["scaleTargetRef"]["name"]] = scaler["spec"]["minReplicas"]
        pods = {name: [next(self.addresses) for _ in range(n)] for name, n in replicas.items()}
        for name, service in self.objects("Service").items():
            (workload,) = self.selected(service["spec"]["selector"])
            self.hosts[name] = pods[workload]
            if self.workloads()[workload].get("serviceName") == name:
                for number, address in enumerate(pods[workload]):
                    self.hosts[f"{workload}-{number}.{name}"] = [address]
        self.secrets = {"gateway-tls": self.certificate(pods["gateway"])}

        for workload, addresses in pods.items():
            for number, address in enumerate(addresses):
                self.start_pod(workload, number, address)
        for workload, addresses in pods.items():
            for address in addresses:
                for kind in ("livenessProbe", "readinessProbe"):
                    probe = partial(
                        self.passes, workload, address, self.only_container(workload)[kind]
                    )
                    self.eventually(f"the {kind} of {workload}", probe)

        (public,) = self.objects("Service")["gateway"]["spec"]["ports"]
        ca, data = self.secrets["gateway-tls"] / "tls.crt", self.volume("data-orchestrator-0")
        first, second = (
            Host(
                f"https://{address}:{self.port('gateway', public['targetPort'])}",
                data,
                ("--ca", ca),
            )
            for address in self.hosts["gateway"]
        )
        for host in (first, second):
            ready = partial(succeeds, "curl", "--fail", "--cacert", ca, f"{host.server}/readyz")
            self.eventually("readiness", ready)
        return first, second
