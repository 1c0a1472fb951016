//! Has the gateway built again when the web client gains or loses a file.

fn main() {
    if std::env::var_os("PROFILE").is_some_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../web/public");
    }
}
