//! The picture under a map. Only its header is read: whoever shows it decodes it.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use imagesize::{ImageSize, ImageType};

use crate::limits::{PICTURE_BYTES, PICTURE_PIXELS, PICTURE_SIDE};
use crate::source::locate;

/// A PNG, JPEG or WebP file that is within the limits. None of those can hold a script or a link, as SVG can.
#[derive(Clone, Debug)]
pub struct Picture {
    data: Arc<[u8]>,
    media_type: &'static str,
    size: [u32; 2],
}

impl Picture {
    /// The error is a sentence.
    pub fn read(data: &[u8]) -> Result<Self, String> {
        Self::check_length(data.len())?;
        let media_type = match imagesize::image_type(data) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Webp) => "image/webp",
            _ => return Err("A picture must be a PNG, JPEG or WebP file. Save it as one of those.".into()),
        };
        let size = imagesize::blob_size(data).ok().filter(|size| size.width > 0 && size.height > 0);
        let ImageSize { width, height } = size.ok_or("The picture is damaged: it does not give its size.")?;
        if width.max(height) > PICTURE_SIDE || width * height > PICTURE_PIXELS {
            return Err(format!(
                "The picture is {width} by {height} pixels. It may have {} million at most, and {PICTURE_SIDE} along a \
                 side. Scale it down.",
                PICTURE_PIXELS / 1_000_000
            ));
        }
        let size = if media_type == "image/jpeg" && lies_on_its_side(data) { [height, width] } else { [width, height] };
        Ok(Self { data: data.into(), media_type, size: size.map(|side| side as u32) })
    }

    /// Refuses a file by its length alone, so that it need not be fetched.
    pub fn check_length(bytes: usize) -> Result<(), String> {
        if bytes > PICTURE_BYTES {
            return Err(format!(
                "A picture may have {} MiB at most. Scale it down, or save it as JPEG.",
                PICTURE_BYTES >> 20
            ));
        }
        Ok(())
    }

    /// Reads the file that is named, from a folder. A device or a pipe is refused, since it might never end.
    pub fn open(folder: &Path, name: &str) -> Result<Self, String> {
        let path = locate(folder, name);
        let unreadable = |error| format!("The picture {} cannot be read: {error}.", path.display());
        let file = path.metadata().map_err(unreadable)?;
        if !file.is_file() {
            return Err(format!("{} is not a plain file.", path.display()));
        }
        Self::check_length(file.len().try_into().unwrap_or(usize::MAX))?;
        Self::read(&crate::files::read(&path).map_err(unreadable)?)
    }

    pub fn data(&self) -> &[u8] {
        &self.data
    }

    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// Its width and height, the right way up.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// BLAKE3 of the file, in hex.
    pub fn digest(&self) -> String {
        blake3::hash(&self.data).to_hex().to_string()
    }
}

/// A phone stores a photograph as its sensor lay, and says by how much a viewer is to turn it.
fn lies_on_its_side(jpeg: &[u8]) -> bool {
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(jpeg)).ok();
    let orientation =
        exif.and_then(|exif| exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    matches!(orientation, Some(5..=8))
}
