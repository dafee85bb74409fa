//! What a live tournament needs, beyond its game log, to go on after it was killed.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::agents::Registration;
use crate::Error;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Saved {
    format: u32,
    /// Whoever has it may use the presenter's controls.
    pub presenter_key: String,
    /// Tells this tournament's agents from those of the same names in another.
    pub agents_identity: String,
    pub agents: Vec<Registration>,
    /// Whether it has started, and the room has not seen its end.
    pub is_under_way: bool,
    pub is_final_held: bool,
    /// The players of each knockout match whose result the room has seen.
    pub matches_seen: BTreeSet<[String; 2]>,
}

fn random_word() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Saved {
    /// For a tournament that has not started.
    pub fn new() -> Self {
        Self {
            format: FORMAT,
            presenter_key: random_word(),
            agents_identity: random_word(),
            agents: Vec::new(),
            is_under_way: false,
            is_final_held: false,
            matches_seen: BTreeSet::new(),
        }
    }

    /// The file beside `log`. Its name does not end in `.jsonl`, so `*.jsonl` finds only logs.
    pub fn path_for(log: &Path) -> PathBuf {
        log.with_added_extension("live")
    }

    /// What an earlier run left beside `log`. Without that log there is nothing to resume, but the
    /// presenter's open page still works.
    pub fn read(log: &Path) -> Result<Option<Self>, Error> {
        let path = Self::path_for(log);
        if !path.exists() {
            return Ok(None);
        }
        let unreadable = |problem: String| Error::CannotResume { path: path.clone(), problem };
        let bytes = std::fs::read(&path).map_err(|error| unreadable(error.to_string()))?;
        let saved: Self =
            serde_json::from_slice(&bytes).map_err(|error| unreadable(error.to_string()))?;
        if saved.format != FORMAT {
            return Err(unreadable(format!("it has format {}, from a newer c4", saved.format)));
        }
        if !log.is_file() {
            let Self { presenter_key, is_final_held, .. } = saved;
            return Ok(Some(Self { presenter_key, is_final_held, ..Self::new() }));
        }
        Ok(Some(saved))
    }

    /// Replaces the file in one step. Only its owner can read it, as it holds secrets.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}
