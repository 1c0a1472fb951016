//! The API's messages as people read them, for both the server and the command line.

mod bulletin;
mod digest;
pub mod html;
pub mod template;
pub mod text;
