//! Cargo unites the features that a workspace's members ask for. This member asks for `cli`, so that
//! `cargo build --no-default-features` in a clone gives the program without its window.
