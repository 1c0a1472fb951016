//! TLS on the services' own ports.

use daymarch_chassis::Service;
use reqwest::{Certificate, Client};

use crate::rig::{Authority, Cluster, PLAINS, Shell};

#[tokio::test(flavor = "multi_thread")]
async fn seven_processes_play_over_tls_and_no_port_answers_without_it() {
    let shell = Shell::new();
    Authority::new(&shell, "ca").issue(&shell, "service", "daymarch");
    let [ca, cert, key] = ["ca.pem", "service.pem", "service.key"].map(|name| shell.folder.path().join(name));
    let files = [("DAYMARCH_CLUSTER_CA", &ca), ("DAYMARCH_CLUSTER_CERT", &cert), ("DAYMARCH_CLUSTER_KEY", &key)];
    let cluster = Cluster::start(&files.map(|(name, path)| (name, path.to_str().unwrap()))).await;
    let host = cluster.host();
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    red.submit("1 go e").await.unwrap();
    host.resolve(1).await.unwrap();
    assert!(red.reach("1").await.is_ok() && red.report(None).await.is_ok());

    daymarch_chassis::tls::prepare();
    let authority = Certificate::from_pem(shell.read("ca.pem").as_bytes()).unwrap();
    for service in Service::ALL.into_iter().filter(|service| *service != Service::Gateway) {
        let address: std::net::SocketAddr = cluster.address(service).strip_prefix("https://").unwrap().parse().unwrap();
        let client = Client::builder().no_proxy().tls_certs_only([authority.clone()]).resolve("daymarch", address);
        let client = client.build().unwrap();
        assert_eq!(client.get(format!("https://daymarch:{}", address.port())).send().await.unwrap().status(), 404);
        assert!(client.get(format!("http://{address}")).send().await.is_err(), "{service}");
    }
}

#[test]
fn a_certificate_that_the_others_would_refuse_is_refused_at_the_start() {
    let shell = Shell::new();
    Authority::new(&shell, "ca").issue(&shell, "misnamed", "map.example");
    Authority::new(&shell, "other").issue(&shell, "foreign", "daymarch");
    let up = |more: &str| shell.run(&format!("up --listen 127.0.0.1:0 --cluster-ca ca.pem {more}"));
    for name in ["misnamed", "foreign"] {
        up(&format!("--cluster-cert {name}.pem --cluster-key {name}.key"))
            .fails_with("must be a certificate for the name `daymarch`, from an authority in ca.pem");
    }
    up("").fails_with("--cluster-ca needs --cluster-cert");
}
