//! The API's messages as people read them, for both the server and the command line.

pub mod text;
