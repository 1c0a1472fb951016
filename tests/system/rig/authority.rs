//! A certificate authority, whose files go into a shell's folder.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use super::Shell;

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    /// Writes `NAME.pem`.
    pub fn new(shell: &Shell, name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        shell.write(&format!("{name}.pem"), issuer.pem());
        Self(issuer)
    }

    /// Writes `NAME.pem` and `NAME.key`, for a host.
    pub fn issue(&self, shell: &Shell, name: &str, host: &str) {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new([host.to_owned()]).unwrap().signed_by(&key, &self.0).unwrap();
        shell.write(&format!("{name}.pem"), certificate.pem());
        shell.write(&format!("{name}.key"), key.serialize_pem());
    }
}
