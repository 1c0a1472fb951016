"""The Kubernetes manifests, as kustomize renders them."""

import re
from functools import cache, partial
from pathlib import Path
from typing import Any

import kubernetes_validate
import yaml
from stage import NATS_SERVER, ROOT, SECRETS, Container, Host, Stage, dockerfile, output, succeeds


@cache
def rendered() -> list[Any]:
    return list(yaml.safe_load_all(output("kustomize", "build", ROOT / "deploy/kubernetes")))


def objects(*kinds: str) -> dict[str, Any]:
    return {one["metadata"]["name"]: one for one in rendered() if one["kind"] in kinds}


def workloads() -> dict[str, Any]:
    return {name: one["spec"] for name, one in objects("Deployment", "StatefulSet").items()}


def selected(labels: dict[str, str]) -> list[str]:
    return [
        name
        for name, spec in workloads().items()
        if labels.items() <= spec["template"]["metadata"]["labels"].items()
    ]


def only_container(workload: str) -> Any:
    (container,) = workloads()[workload]["template"]["spec"]["containers"]
    return container


def port(workload: str, name: str | int) -> int:
    ports = only_container(workload)["ports"]
    return next(int(one["containerPort"]) for one in ports if name in one.values())


def environment(container: Any, fields: dict[str, str]) -> dict[str, str]:
    """As the kubelet makes it."""
    maps = {name: one["data"] for name, one in objects("ConfigMap").items()}
    secrets = {"daymarch": SECRETS}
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
                value = re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], variable["value"])
        variables[variable["name"]] = value
    return variables


def passes(workload: str, address: str, probe: Any) -> bool:
    if "grpc" in probe:
        target = f"{address}:{probe['grpc']['port']}"
        check = ("grpcurl", "-plaintext", "-max-time", "1", target, "grpc.health.v1.Health/Check")
        return succeeds(*check) and '"SERVING"' in output(*check)
    get = probe["httpGet"]
    url = f"{get.get('scheme', 'http')}://{address}:{port(workload, get['port'])}{get['path']}"
    # The kubelet checks no certificate either.
    return succeeds("curl", "--fail", "--insecure", url)


class Kubernetes(Stage):
    def mounts(self, workload: str, pod: str) -> dict[str, Path]:
        spec = workloads()[workload]
        claims = [{"name": one["metadata"]["name"]} for one in spec.get("volumeClaimTemplates", [])]
        volumes = {}
        for volume in claims + spec["template"]["spec"].get("volumes", []):
            folder = self.volume(f"{volume['name']}-{pod}")
            if "secret" in volume:
                folder = self.secrets[volume["secret"]["secretName"]]
            if "configMap" in volume:
                for name, text in objects("ConfigMap")[volume["configMap"]["name"]]["data"].items():
                    (folder / name).write_text(text)
            volumes[volume["name"]] = folder
        mounts = only_container(workload)["volumeMounts"]
        return {mount["mountPath"]: volumes[mount["name"]] for mount in mounts}

    def start_pod(self, workload: str, number: int, address: str) -> None:
        container, pod = only_container(workload), f"{workload}-{number}"
        arguments = container["args"]
        is_ours = container["image"] == "daymarch"
        command = self.daymarch(arguments) if is_ours else [NATS_SERVER, *arguments]
        variables = environment(container, {"metadata.name": pod, "status.podIP": address})
        self.start(Container(pod, address, command, variables, self.mounts(workload, pod)))

    def test_the_pods_pass_their_probes_and_play_on_without_one_nats_server(self) -> None:
        replicas = {name: spec.get("replicas") for name, spec in workloads().items()}
        for scaler in objects("HorizontalPodAutoscaler").values():
            replicas[scaler["spec"]["scaleTargetRef"]["name"]] = scaler["spec"]["minReplicas"]
        pods = {name: [next(self.addresses) for _ in range(n)] for name, n in replicas.items()}
        for name, service in objects("Service").items():
            (workload,) = selected(service["spec"]["selector"])
            self.hosts[name] = pods[workload]
            if workloads()[workload].get("serviceName") == name:
                for number, address in enumerate(pods[workload]):
                    self.hosts[f"{workload}-{number}.{name}"] = [address]
        self.secrets = {"gateway-tls": self.certificate(pods["gateway"])}

        for workload, addresses in pods.items():
            for number, address in enumerate(addresses):
                self.start_pod(workload, number, address)
        for workload, addresses in pods.items():
            for address in addresses:
                for kind in ("livenessProbe", "readinessProbe"):
                    probe = partial(passes, workload, address, only_container(workload)[kind])
                    self.eventually(f"the {kind} of {workload}", probe)

        (public,) = objects("Service")["gateway"]["spec"]["ports"]
        ca, data = self.secrets["gateway-tls"] / "tls.crt", self.volume("data-orchestrator-0")
        first, second = (
            Host(f"https://{address}:{port('gateway', public['targetPort'])}", data, ("--ca", ca))
            for address in self.hosts["gateway"]
        )
        for host in (first, second):
            ready = partial(succeeds, "curl", "--fail", "--cacert", ca, f"{host.server}/readyz")
            self.eventually("readiness", ready)
        first.create()
        self.assertEqual(first.play(), 1)
        self.kill("nats-0")
        self.assertEqual(second.play(), 2)

    def test_every_object_fits_its_schema(self) -> None:
        self.assertLessEqual({"Deployment", "StatefulSet"}, {one["kind"] for one in rendered()})
        for one in rendered():
            kubernetes_validate.validate(one, "1.33", strict=True)

    def test_no_pod_is_root_and_the_record_outlasts_its_pods(self) -> None:
        user = int(dockerfile("USER").split(":")[0])
        for spec in workloads().values():
            self.assertEqual(spec["template"]["spec"]["securityContext"]["runAsUser"], user)
        for name in ("orchestrator", "map"):
            (claim,) = workloads()[name]["volumeClaimTemplates"]
            (mount,) = only_container(name)["volumeMounts"]
            self.assertEqual(mount["name"], claim["metadata"]["name"])

    def test_the_autoscaler_alone_sets_movements_replicas_and_has_a_request_to_go_by(self) -> None:
        (scaler,) = objects("HorizontalPodAutoscaler").values()
        target = scaler["spec"]["scaleTargetRef"]
        self.assertNotIn("replicas", objects(target["kind"])[target["name"]]["spec"])
        for metric in scaler["spec"]["metrics"]:
            requests = only_container(target["name"])["resources"]["requests"]
            self.assertIn(metric["resource"]["name"], requests)
