//! `up --demo`: its instructions, and its link over restarts.

use std::os::unix::fs::PermissionsExt;

use crate::rig::{PLAINS, Shell};

/// Stops the server, starts it with the demo, and gives the token that it prints.
fn start_again(shell: &mut Shell) -> String {
    shell.up = None;
    shell.start("--demo").wait_for("&token=")
}

#[test]
fn the_demos_instructions_work_and_a_second_start_goes_on_with_the_same_link() {
    for (option, name) in [("--demo", "demo"), ("--demo medokh", "demo-medokh")] {
        let mut shell = Shell::new();
        let up = shell.start(option);
        let token = up.wait_for("export DAYMARCH_TOKEN=");
        for command in [(); 5].map(|()| up.wait_for(concat!(env!("CARGO_BIN_EXE_daymarch"), " "))) {
            shell.run_as(&token, &command).expect(0);
        }
        shell.up.take().unwrap().terminate();
        assert_eq!(shell.start(option).wait_for("&token="), token);
        assert_eq!(shell.run_as(&token, &format!("campaign status {name} --json")).json(0)["turn"], 2);
        let file = shell.folder.path().join(format!("data/{name}.token"));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_demo_that_nobody_can_play_gets_a_new_link() {
    let mut shell = Shell::new();
    let first = start_again(&mut shell);
    let seat = shell.run_as(&first, "whoami --json").json(0)["seat"]["id"].as_str().unwrap().to_owned();
    let changes = [
        vec![format!("seat bot demo {seat}")],
        vec![format!("seat revoke demo {seat}")],
        vec!["campaign archive demo".into(), "campaign delete demo".into()],
    ];
    for commands in changes {
        commands.iter().for_each(|command| _ = shell.host(command).expect(0));
        let token = start_again(&mut shell);
        assert_eq!(shell.run_as(&token, "whoami --json").json(0)["seat"]["id"], seat);
        assert_eq!(start_again(&mut shell), token);
    }
    std::fs::remove_file(shell.folder.path().join("data/demo.token")).unwrap();
    let token = start_again(&mut shell);
    shell.run_as(&token, "view demo").expect(0);
}

#[test]
fn the_demo_takes_no_seat_from_anybody_else() {
    let mut shell = Shell::new();
    let first = start_again(&mut shell);
    let seat = shell.run_as(&first, "whoami --json").json(0)["seat"]["id"].as_str().unwrap().to_owned();
    let replaced = shell.host(&format!("seat replace demo {seat} --json")).json(0)["seat"].take();
    let leaves_alone = |shell: &mut Shell, token: &str| {
        shell.up = None;
        shell.start("--demo").wait_for("seat replace demo ");
        shell.run_as(token, "view demo").expect(0);
    };
    leaves_alone(&mut shell, replaced["token"].as_str().unwrap());

    shell.host("campaign archive demo").expect(0);
    shell.host("campaign delete demo").expect(0);
    shell.write("own.toml", PLAINS);
    let own = shell.host("campaign create own.toml --name demo --json").json(0);
    leaves_alone(&mut shell, own["seats"][0]["token"].as_str().unwrap());
}
