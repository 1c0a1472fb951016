//! Secrets that an operator has chosen badly.

use crate::rig::{Shell, daymarch};

const GUESSABLE: [&str; 7] = [
    "a",
    "x7Kq2mZ9pL4vB8n",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "12345678901234567890",
    "PasswordPassword",
    "daymarch-admin-token",
    "qwertyuiopasdfghjkl",
];

#[test]
fn a_host_token_that_can_be_guessed_is_refused_with_the_remedy() {
    let mut shell = Shell::new();
    for token in GUESSABLE {
        shell.write("data/admin.token", token);
        shell
            .run("up --data data --listen 127.0.0.1:0")
            .fails_with("admin.token is too easy to guess: delete that file");
    }
    shell.write("data/admin.token", "x7Kq2mZ9pL4vB8nR\n");
    shell.start("");
    shell.run_as("x7Kq2mZ9pL4vB8nR", "campaign list").expect(0);
}

#[test]
fn so_is_a_cluster_secret() {
    let shell = Shell::new();
    for secret in GUESSABLE {
        let mut command = daymarch();
        command.current_dir(&shell.folder).args(["up", "--listen", "127.0.0.1:0"]);
        let ended = command.env("DAYMARCH_CLUSTER_SECRET", secret).output().unwrap();
        let complaint = String::from_utf8(ended.stderr).unwrap();
        assert!(complaint.contains("DAYMARCH_CLUSTER_SECRET is too easy to guess"), "{secret}: {complaint}");
    }
}
