//! The files that are derived from the records. A list of what was last written tells which of them
//! are no longer wanted, and which a person has edited. An edit is never lost.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use serde::{Deserialize, Serialize};

use super::disk;
use crate::digest;
use crate::error::{At, Error};

const LIST: &str = "records/class/written.json";
/// Where files go that have to make way, but are not as they were written.
const REPLACED: &str = "replaced";
/// The script that format 1 kept beside each bot's program.
const OLD_LAUNCHER: &str = "bot";

/// Contents by their path in the output folder.
pub(super) type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Default, Deserialize, Serialize)]
struct List {
    /// The digest of each file, by its path. It is empty for one that format 1 wrote.
    files: BTreeMap<String, String>,
    /// The same for the files that a run was about to write. It may have been killed after any one.
    #[serde(default)]
    pending: BTreeMap<String, String>,
    /// The digest of each bot's program, by the bot's name.
    bots: BTreeMap<String, String>,
}

#[derive(Default)]
pub(super) struct Written {
    folder: PathBuf,
    list: List,
}

/// What was done about files that a person had edited.
#[derive(Default)]
pub(super) struct Edits {
    /// Left as they are, since nothing that they say has changed.
    pub kept: Vec<String>,
    /// Moved into `moved_to`.
    pub moved: Vec<String>,
    pub moved_to: PathBuf,
}

impl Written {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut list: List = disk::read_json(&folder.join(LIST))?.unwrap_or_default();
        for (path, digest) in mem::take(&mut list.pending) {
            if disk::read(&folder.join(&path))?
                .is_some_and(|bytes| digest::of_bytes(&bytes) == digest)
            {
                list.files.insert(path, digest);
            }
        }
        Ok(Self { folder: folder.to_owned(), list })
    }

    pub fn save(&self) -> Result<(), Error> {
        disk::write_json(&self.folder.join(LIST), &self.list)
    }

    /// Takes over the files that format 1 wrote for `name`, whose bot has the digest `bot`.
    pub fn adopt(&mut self, name: &str, bot: Option<&str>) {
        self.list.files.insert(format!("feedback/{name}.txt"), String::new());
        self.list.bots.extend(bot.map(|digest| (name.to_owned(), digest.to_owned())));
    }

    /// What is in the file at `path`, if that is not what was written there.
    pub fn edited(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let on_disk = disk::read(&self.folder.join(path))?;
        Ok(on_disk.filter(|bytes| !self.was_written(path, bytes)))
    }

    /// What the file at `path` will hold once it is updated to `bytes`.
    pub fn after_update(&self, path: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let edited = if self.was_written(path, bytes) { self.edited(path)? } else { None };
        Ok(edited.unwrap_or_else(|| bytes.to_owned()))
    }

    fn was_written(&self, path: &str, bytes: &[u8]) -> bool {
        self.list.files.get(path) == Some(&digest::of_bytes(bytes))
    }

    /// Makes the derived files `wanted`, and removes those that no longer are.
    pub fn update_files(&mut self, wanted: &Contents) -> Result<Edits, Error> {
        let unused = (1..).map(|number: u32| self.folder.join(REPLACED).join(number.to_string()));
        let moved_to = unused.into_iter().find(|folder| !folder.exists()).unwrap_or_default();
        let mut edits = Edits { moved_to, ..Edits::default() };
        let digests = wanted.iter().map(|(path, bytes)| (path.clone(), digest::of_bytes(bytes)));
        self.list.pending = digests.collect();
        self.save()?;
        // Removing comes first: on some systems, a name in another letter case is the same file.
        for path in self.list.files.keys().filter(|path| !wanted.contains_key(*path)) {
            if self.edited(path)?.is_some() {
                self.move_away(path, &mut edits)?;
            }
            self.remove(&self.folder.join(path))?;
        }
        for (path, bytes) in wanted {
            match disk::read(&self.folder.join(path))? {
                Some(on_disk) if on_disk == *bytes => continue,
                Some(_) if self.was_written(path, bytes) => {
                    edits.kept.push(path.clone());
                    continue;
                }
                Some(on_disk) if !self.was_written(path, &on_disk) => {
                    self.move_away(path, &mut edits)?
                }
                _ => {}
            }
            disk::write(&self.folder.join(path), bytes)?;
        }
        self.list.files = mem::take(&mut self.list.pending);
        self.save()?;
        Ok(edits)
    }

    /// Makes `bots/` hold the `wanted` programs, which are in `store` under their digests. A bot that
    /// the instructor has deleted stays out, unless `restores`.
    pub fn update_bots(
        &mut self,
        wanted: BTreeMap<String, String>,
        store: &Path,
        restores: bool,
    ) -> Result<(), Error> {
        for (name, digest) in &self.list.bots {
            if wanted.get(name) != Some(digest) {
                let program = bot_program(&self.folder, name);
                disk::remove(&program.with_file_name(OLD_LAUNCHER))?;
                self.remove(&program)?;
            }
        }
        for (name, digest) in &wanted {
            let (stored, program) = (store.join(digest), bot_program(&self.folder, name));
            let is_new = self.list.bots.get(name) != Some(digest);
            if is_new || restores && !program.exists() {
                disk::remove(&program)?;
                fs::create_dir_all(program.parent().unwrap_or(store)).at(&program)?;
                // Some file systems have no links.
                if fs::hard_link(&stored, &program).is_err() {
                    fs::copy(&stored, &program).at(&stored)?;
                }
            }
        }
        self.list.bots = wanted;
        self.save()
    }

    fn move_away(&self, path: &str, edits: &mut Edits) -> Result<(), Error> {
        let target = edits.moved_to.join(path);
        fs::create_dir_all(target.parent().unwrap_or(&target)).at(&target)?;
        fs::rename(self.folder.join(path), &target).at(&target)?;
        edits.moved.push(path.to_owned());
        Ok(())
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &Path) -> Result<(), Error> {
        disk::remove(path)?;
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != self.folder) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// Where a tournament looks for the program of the bot `name`.
pub(super) fn bot_program(folder: &Path, name: &str) -> PathBuf {
    folder.join("bots").join(name).join(format!("c4-play{EXE_SUFFIX}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_run_wrote_before_it_failed_is_no_edit() {
        let folder = tempfile::tempdir().unwrap();
        let update = |text: &str| {
            let wanted = ["a", "b"].map(|path| (path.to_owned(), text.as_bytes().to_vec()));
            Written::open(folder.path())?.update_files(&wanted.into())
        };
        fs::create_dir(folder.path().join("b")).unwrap();
        assert!(update("first").is_err() && folder.path().join("a").exists());
        fs::remove_dir(folder.path().join("b")).unwrap();
        assert!(update("second").unwrap().moved.is_empty());
    }
}
