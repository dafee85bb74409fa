//! Reading and writing an output folder's files, so that an interruption spoils none.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{At, Error};

/// A file that is being written. Its name is fixed, so the next run clears one that a kill has left.
const PARTIAL: &str = ".c4-partial";

/// A file's contents, if it exists.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).at(path),
    }
}

/// Replaces a file in one step. The output folder's lock keeps this to one writer at a time.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).at(folder)?;
    remove(&folder.join(PARTIAL))?;
    let mut file =
        tempfile::Builder::new().prefix(PARTIAL).rand_bytes(0).tempfile_in(folder).at(folder)?;
    file.write_all(bytes).at(path)?;
    file.persist(path).at(path).map(drop)
}

/// Removes a file, if it exists.
pub(super) fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.at(path),
    }
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let damaged = |error| {
        Error::invalid(path, format!("this file is damaged ({error}); restore it, or delete it"))
    };
    read(path)?.map(|bytes| serde_json::from_slice(&bytes).map_err(damaged)).transpose()
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write(path, &serde_json::to_vec(value).at(path)?)
}
