//! `reach` and `route`, given a campaign's name.

use crate::rig::{PLAINS, Shell};

#[test]
fn a_campaign_answers_as_its_scenario_does_and_a_mistyped_file_is_explained() {
    let shell = Shell::with_server();
    let red = &shell.create(PLAINS, "")[0];
    shell.write("c/turn-1.orders", "");
    for question in ["reach {} 1", "reach {} 1 --pace forced --json", "route {} 1 4,1", "route {} 1 4,1 --json"] {
        let offline = shell.run(&question.replace("{}", "c.toml")).expect(0).out;
        assert!(offline.contains("2,1"), "{offline}");
        assert_eq!(shell.run_as(red, &question.replace("{}", "c")).expect(0).out, offline);
    }
    shell.run_as(red, "reach c 77").fails_with("has no unit 77");

    shell.run("reach cc.toml 1").fails_with("cc.toml");
    for mistyped in [shell.run("reach plains 1"), shell.run_as(red, "reach plains 1"), shell.host("route plains 1 2,1")]
    {
        mistyped.fails_with("there is no file `plains`");
    }
    // A file comes before a campaign of the same name, and needs no token.
    shell.write("plains", PLAINS);
    shell.run("reach plains 1").expect(0);
}
