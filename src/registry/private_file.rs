//! New files and folders that only their owner can read.

use std::fs::DirBuilder;
use std::path::Path;

use crate::error::Result;

/// Lets `fill` write an empty draft, and then makes it appear whole at `path`. A file that is there
/// already stays, and is an error.
pub(super) fn create(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    folder.metadata()?;
    let draft = tempfile::Builder::new()
        .prefix(".minutia-draft-")
        .tempfile_in(folder);
    // The kind alone, since the message would name the draft.
    let draft = draft
        .map_err(|error| std::io::Error::from(error.kind()))?
        .into_temp_path();
    fill(&draft)?;
    Ok(draft
        .persist_noclobber(path)
        .map_err(|failure| failure.error)?)
}

pub(super) fn create_folders(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(path)?)
}
