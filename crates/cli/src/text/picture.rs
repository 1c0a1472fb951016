//! A map's picture, in a sentence.

use daymarch_api::v1::Picture;

pub fn picture(picture: Option<&Picture>) -> String {
    let Some(Picture { width, height, for_all, .. }) = picture else { return "The map has no picture.".into() };
    let who = if *for_all { "Everyone gets it" } else { "Only the game master gets it, since fog hides the geography" };
    format!("The map has a picture of {width} by {height} pixels. {who}.")
}
