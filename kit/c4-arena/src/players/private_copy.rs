//! A temporary, writable copy of a bot's own files, in which it runs.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use c4_sandbox::Scratch;
use flate2::read::MultiGzDecoder;

use super::bot::{folder_of, is_archive, is_python};
use super::files::{Entry, OwnFiles, check_size};

/// The file that plays, in a Kaggle archive.
const ARCHIVE_MAIN: &str = "main.py";

pub(super) struct PrivateCopy {
    /// All that the bot may write in.
    pub root: PathBuf,
    /// Where the bot runs: the folder of its main file.
    pub working_folder: PathBuf,
    pub main: Option<PathBuf>,
    _scratch: Scratch,
}

impl PrivateCopy {
    pub fn empty() -> io::Result<Self> {
        let scratch = Scratch::new()?;
        let root = std::path::absolute(scratch.path())?;
        let copy = Self { working_folder: root.join("bot"), root, main: None, _scratch: scratch };
        fs::create_dir(&copy.working_folder)?;
        fs::create_dir(copy.temporary_folder())?;
        Ok(copy)
    }

    pub fn temporary_folder(&self) -> PathBuf {
        self.root.join("tmp")
    }

    pub fn fill(&mut self, files: &OwnFiles) -> io::Result<()> {
        let top = self.working_folder.clone();
        for (name, entry) in &files.entries {
            let copy = top.join(name);
            match entry {
                Entry::Folder => fs::create_dir_all(&copy)?,
                Entry::File(path) if Some(name) == files.main.as_ref() && is_archive(path) => {}
                Entry::File(path) => {
                    fs::create_dir_all(folder_of(&copy))?;
                    write(&mut File::open(path)?, &copy, c4_sandbox::is_executable(path))?;
                }
                Entry::Link(_) => {}
            }
        }
        self.main = files.main.as_ref().map(|name| top.join(name));
        if let Some(name) = files.main.as_ref().filter(|name| is_archive(name))
            && let Some(Entry::File(archive)) = files.entries.get(name)
        {
            self.main = Some(unpack(archive, folder_of(&top.join(name)))?);
        }
        // Links come last, so that nothing is written through one.
        for (name, entry) in &files.entries {
            if let Entry::Link(target) = entry {
                link_if_free(target, &top, name)?;
            }
        }
        self.working_folder = self.main.as_deref().map_or(top, |main| folder_of(main).to_owned());
        Ok(())
    }

    /// Lets the bot find `target` as `name`, unless it has something of that name.
    pub fn share(&self, target: &Path, name: &Path) -> io::Result<()> {
        let place = self.working_folder.join(name);
        // Python looks for a linked script's imports beside the original, which it may not list.
        if is_python(target) && target.is_file() && name.components().count() == 1 {
            let is_free = place.symlink_metadata().is_err();
            return if is_free { fs::copy(target, place).map(drop) } else { Ok(()) };
        }
        link_if_free(target, &self.working_folder, name)
    }
}

fn link_if_free(target: &Path, folder: &Path, name: &Path) -> io::Result<()> {
    let link = folder.join(name);
    let is_taken = |part: &Path| {
        let path = folder.join(part);
        path.is_symlink() || path.is_file()
    };
    if link.exists() || name.ancestors().any(is_taken) {
        return Ok(());
    }
    fs::create_dir_all(folder_of(&link))?;
    c4_sandbox::link(target, &link)
}

/// The copy is writable even if the original is not.
fn write(contents: &mut impl io::Read, path: &Path, is_executable: bool) -> io::Result<()> {
    io::copy(contents, &mut File::create(path)?)?;
    if is_executable { c4_sandbox::make_executable(path) } else { Ok(()) }
}

/// Unpacks the plain files of `archive`, and returns the one that plays.
fn unpack(archive: &Path, folder: &Path) -> io::Result<PathBuf> {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(File::open(archive)?));
    let (mut bytes, mut mains) = (0_u64, Vec::new());
    for (count, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        bytes = bytes.saturating_add(entry.size());
        check_size(count + 1, bytes)?;
        let name = entry.path()?.into_owned();
        let stays_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !stays_inside {
            return Err(io::Error::other(format!("{} lies outside the archive", name.display())));
        } else if !entry.header().entry_type().is_file() {
            continue;
        }
        let (path, is_executable) = (folder.join(&name), entry.header().mode()? & 0o111 != 0);
        fs::create_dir_all(folder_of(&path))?;
        write(&mut entry, &path, is_executable)?;
        mains.extend(name.ends_with(ARCHIVE_MAIN).then(|| path.components().collect::<PathBuf>()));
    }
    let shallowest = mains.into_iter().min_by_key(|path| path.components().count());
    shallowest.ok_or_else(|| io::Error::other(format!("the archive has no {ARCHIVE_MAIN}")))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed};
    use walkdir::WalkDir;

    use super::*;

    proptest::proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_fuzzed_archive_is_refused_or_unpacks_plain_files_inside_its_folder(
            entries in vec(("((\\.\\.?|a|b)/){0,2}(main\\.py|a|.{0,3})", "[0-7LKx]|0"), 0..5),
            damage in vec((0..8192_usize, 0..=u8::MAX), 0..3),
            length in 0..20_000_usize,
        ) {
            let mut builder = tar::Builder::new(Vec::new());
            for (name, kind) in entries {
                let mut header = tar::Header::new_gnu();
                header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
                header.set_entry_type(tar::EntryType::new(kind.as_bytes()[0]));
                header.set_link_name("..").unwrap();
                header.set_mode(0o644);
                header.set_size(4);
                header.set_cksum();
                builder.append(&header, &b"code"[..]).unwrap();
            }
            let mut bytes = builder.into_inner().unwrap();
            for (place, byte) in damage {
                bytes.get_mut(place).into_iter().for_each(|old| *old = byte);
            }
            bytes.truncate(length);
            let root = tempfile::tempdir().unwrap();
            let (archive, folder) = (root.path().join("archive"), root.path().join("x/y/bot"));
            let mut encoder = GzEncoder::new(File::create(&archive).unwrap(), Default::default());
            encoder.write_all(&bytes).unwrap();
            encoder.finish().unwrap();

            if let Ok(main) = unpack(&archive, &folder) {
                assert!(main.is_file() && main.starts_with(&folder));
            }
            for found in WalkDir::new(root.path()).into_iter().flatten() {
                let path = found.path();
                assert!(path.starts_with(&folder) || folder.starts_with(path) || path == archive);
                assert!(!found.path_is_symlink());
            }
        }
    }
}
