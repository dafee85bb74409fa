//! Choosing one edition from a course's files, which hold both.
//!
//! In text, markers set an edition's lines apart. In the rubric, any value can be given by edition:
//! `passes_the_turn = { classic = 3, search = 2 }`.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table};

use crate::course::{Course, Files, RUBRIC, read_toml};
use crate::error::Error;
use crate::markers::{self, Edition};

impl Course {
    /// The edition that the rubric names.
    pub fn edition(&self) -> Result<Edition, Error> {
        let path = self.root.join(RUBRIC);
        match read_toml(&path)?.get("edition") {
            None => Ok(Edition::Classic),
            Some(name) => name.as_str().and_then(Edition::named).ok_or_else(|| {
                Error::invalid(&path, "write `edition = \"classic\"` or `edition = \"search\"`")
            }),
        }
    }

    /// Keeps only what `files` hold for the course's edition. A file with nothing for it is dropped.
    pub(crate) fn select_edition(&self, files: &mut Files) -> Result<(), Error> {
        let edition = self.edition()?;
        for (relative, bytes) in files.clone() {
            let Ok(source) = String::from_utf8(bytes) else { continue };
            let path = self.root.join(&relative);
            let mut selected = markers::select(&source, edition)
                .map_err(|error| Error::Marker { path: path.clone(), error })?;
            if relative.file_name() == Path::new(RUBRIC).file_name() {
                selected = select_in_rubric(selected, edition)
                    .map_err(|problem| Error::invalid(&path, problem))?;
            }
            if selected.trim().is_empty() && selected != source {
                files.remove(&relative);
            } else {
                files.insert(relative, selected.into_bytes());
            }
        }
        Ok(())
    }
}

/// A rubric with plain values. One that has no value by edition stays the same, byte for byte.
fn select_in_rubric(text: String, edition: Edition) -> Result<String, String> {
    let mut rubric = text.parse::<DocumentMut>().map_err(|error| error.to_string())?;
    let before = rubric.to_string();
    select_values(&mut rubric, edition)?;
    let after = rubric.to_string();
    Ok(if after == before { text } else { after })
}

/// Replaces each value that is given by edition. What has none for `edition` is taken out, and so
/// is a heading that is left with nothing.
fn select_values(table: &mut Table, edition: Edition) -> Result<(), String> {
    let mut absent = Vec::new();
    for (key, item) in table.iter_mut() {
        if let Item::Table(section) = item {
            let had_values = !section.is_empty();
            select_values(section, edition)?;
            if had_values && section.is_empty() {
                absent.push(key.to_owned());
            }
        } else if let Some(choices) = item.as_inline_table()
            && choices.iter().any(|(name, _)| Edition::named(name).is_some())
        {
            if let Some((name, _)) = choices.iter().find(|(name, _)| Edition::named(name).is_none())
            {
                return Err(format!("`{name}` in `{key}` is no edition; use classic or search"));
            }
            let chosen = choices.iter().find(|(name, _)| Edition::named(name) == Some(edition));
            match chosen {
                Some((_, value)) => *item = Item::Value(value.clone().decorated(" ", "")),
                None => absent.push(key.to_owned()),
            }
        }
    }
    table.retain(|key, _| !absent.iter().any(|name| name == key));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rubric_gets_the_plain_values_of_its_edition() {
        let both = "[a]\nx = 1\ny = { classic = 3, search = 2 }\n\n[b]\nz = { search = 1 }\n";
        let select = |text: &str, edition| select_in_rubric(text.to_owned(), edition);
        assert_eq!(select(both, Edition::Classic).unwrap(), "[a]\nx = 1\ny = 3\n");
        assert_eq!(select(both, Edition::Search).unwrap(), "[a]\nx = 1\ny = 2\n\n[b]\nz = 1\n");

        let plain = "late = { per_day = 5 }\r\n[a]\r\nx = 1";
        assert_eq!(select(plain, Edition::Search).unwrap(), plain);
        let misspelled = select("x = { classic = 3, serach = 2 }", Edition::Search);
        assert!(misspelled.unwrap_err().contains("`serach` in `x` is no edition"));
    }
}
