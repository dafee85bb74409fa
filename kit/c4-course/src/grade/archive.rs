//! Reading folders and zips that other people made.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use c4_sandbox::Scratch;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::course::Files;

/// The largest source file. Any other file this large is no part of a program, and is passed over.
const FILE_BYTES: u64 = 1 << 20;
/// The most that one submission's files may add up to, without `target` and large files.
const SUBMISSION_BYTES: u64 = 64 << 20;
const ENTRIES: usize = 200_000;
/// How many zips may be inside one another.
const NESTING: usize = 3;

/// Hidden files, build output and the litter of file managers.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || matches!(
            name,
            "target" | "__MACOSX" | "Thumbs.db" | "desktop.ini" | super::OUTPUT_FOLDER
        )
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

fn too_large(path: &Path) -> io::Error {
    io::Error::other(format!(
        "{} is too large; hand in only your sources",
        path.file_name().unwrap_or_default().display()
    ))
}

/// Whether a file of this length is worth reading.
fn is_wanted(path: &Path, length: u64) -> io::Result<bool> {
    match length > FILE_BYTES {
        true if has_ending(path, &["rs"]) => Err(too_large(path)),
        is_large => Ok(!is_large || has_ending(path, &["zip"])),
    }
}

/// Unpacks a zip into `folder`, as long as it writes no more than `budget` bytes.
pub(super) fn unpack(zip: &Path, folder: &Path, mut budget: u64) -> io::Result<()> {
    let mut archive = ZipArchive::new(File::open(zip)?)
        .map_err(|error| io::Error::other(format!("{error}; make the zip again")))?;
    if archive.len() > ENTRIES {
        return Err(too_large(zip));
    }
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // PowerShell writes backslashes.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let path = Path::new(&name);
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(io::Error::other(format!(
                "the zip has the unsafe path {name:?}; make it again from your folder"
            )));
        }
        // A student's folder counts even if nothing in it does.
        let parts: Vec<&str> = name.split('/').collect();
        let litter = parts.iter().position(|&part| part != "." && is_litter(part));
        fs::create_dir_all(folder.join(parts[..litter.unwrap_or(parts.len() - 1)].join("/")))?;
        let is_skipped = name.ends_with('/') || entry.is_symlink() || litter.is_some();
        if is_skipped || !is_wanted(path, entry.size())? {
            continue;
        }
        let path = folder.join(path);
        // A zip can lie about sizes, so count what really comes out.
        let written = io::copy(&mut entry.by_ref().take(budget + 1), &mut File::create(path)?)?;
        budget = budget.checked_sub(written).ok_or_else(|| too_large(zip))?;
    }
    Ok(())
}

/// The files in a folder or a zip, with those of any zips inside. Links are not followed.
pub(super) fn read_tree(path: &Path) -> io::Result<Files> {
    let (mut files, mut budget) = (Files::new(), SUBMISSION_BYTES);
    add_tree(path, Path::new(""), &mut files, &mut budget, 0)?;
    Ok(files)
}

fn add_tree(
    path: &Path,
    prefix: &Path,
    files: &mut Files,
    budget: &mut u64,
    nesting: usize,
) -> io::Result<()> {
    let walk = WalkDir::new(path).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
    });
    for entry in walk {
        let entry = entry?;
        let length = entry.metadata()?.len();
        let relative: PathBuf = prefix
            .join(entry.path().strip_prefix(path).unwrap_or(entry.path()))
            .components()
            .collect();
        if !entry.file_type().is_file() || !is_wanted(entry.path(), length)? {
            continue;
        } else if !has_ending(entry.path(), &["zip"]) {
            // Each file costs something, so that countless empty ones are refused too.
            *budget = budget.checked_sub(length + 1024).ok_or_else(|| too_large(path))?;
            let relative = if entry.depth() == 0 { entry.file_name().into() } else { relative };
            files.insert(relative, fs::read(entry.path())?);
        } else if nesting < NESTING {
            *budget = budget.checked_sub(FILE_BYTES).ok_or_else(|| too_large(path))?;
            let inner = Scratch::new()?;
            unpack(entry.path(), inner.path(), *budget)?;
            add_tree(inner.path(), &relative, files, budget, nesting + 1)?;
        }
    }
    Ok(())
}
