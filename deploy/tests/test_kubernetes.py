"""The Kubernetes manifests: those with volume claims, and those with a bucket."""

import kubernetes_validate
from pods import Pods, rendered
from stage import dockerfile, succeeds


class Kubernetes(Pods):
    manifests = "kubernetes"

    def test_the_pods_pass_their_probes_and_play_on_without_one_nats_server(self) -> None:
        first, second = self.start_pods()
        first.create()
        self.assertEqual(first.play(), 1)
        self.kill("nats-0")
        self.assertEqual(second.play(), 2)

    def test_a_gateway_is_drained_before_sigterm_and_has_time_for_its_calls(self) -> None:
        wait = self.only_container("gateway")["lifecycle"]["preStop"]["sleep"]["seconds"]
        grace = self.workloads()["gateway"]["template"]["spec"]["terminationGracePeriodSeconds"]
        self.assertTrue(0 < wait < grace - 10)

    def test_every_object_fits_its_schema(self) -> None:
        everything = rendered("kubernetes") + rendered("failover")
        self.assertLessEqual({"Deployment", "StatefulSet"}, {one["kind"] for one in everything})
        for one in everything:
            kubernetes_validate.validate(one, "1.33", strict=True)

    def test_no_pod_is_root_and_the_record_outlasts_its_pods(self) -> None:
        user = int(dockerfile("USER").split(":")[0])
        for spec in self.workloads().values():
            self.assertEqual(spec["template"]["spec"]["securityContext"]["runAsUser"], user)
        for name in ("orchestrator", "map"):
            (claim,) = self.workloads()[name]["volumeClaimTemplates"]
            (mount,) = self.only_container(name)["volumeMounts"]
            self.assertEqual(mount["name"], claim["metadata"]["name"])

    def test_the_autoscaler_alone_sets_movements_replicas_and_has_a_request_to_go_by(self) -> None:
        (scaler,) = self.objects("HorizontalPodAutoscaler").values()
        target = scaler["spec"]["scaleTargetRef"]
        self.assertNotIn("replicas", self.objects(target["kind"])[target["name"]]["spec"])
        for metric in scaler["spec"]["metrics"]:
            requests = self.only_container(target["name"])["resources"]["requests"]
            self.assertIn(metric["resource"]["name"], requests)


class Failover(Pods):
    manifests = "failover"

    def test_new_pods_with_empty_volumes_take_the_place_of_lost_ones(self) -> None:
        host, _ = self.start_pods()
        host.create()
        self.assertEqual(host.play(), 1)
        for workload in ("orchestrator", "map", "reporting"):
            self.assertIn(workload, self.objects("Deployment"))
            self.kill(f"{workload}-0")
            self.start_pod(workload, 1, next(self.addresses))
        host.data = self.volume("data-orchestrator-1")
        self.eventually("the token", (host.data / "admin.token").exists)
        ready = ("curl", "--fail", "--insecure", f"{host.server}/readyz")
        self.eventually("readiness", lambda: succeeds(*ready))
        self.assertEqual(host.play(), 2)
