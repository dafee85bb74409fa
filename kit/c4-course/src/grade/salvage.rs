//! Building as much of a submission as will build, so that a compile error costs only what it breaks.

use std::path::PathBuf;

use super::workshop::{Built, Diagnostic, Workshop};
use crate::course::Files;
use crate::error::Error;
use crate::stubs::functions;

/// Each round can uncover errors that the last ones hid.
const ROUNDS: usize = 5;

/// What stands in for code that does not compile. Tests that reach it fail with these words.
pub(super) const BROKEN: &str = "this code does not compile";

/// Builds `work` over `handout`, leaving out functions that do not compile, and else whole
/// `student_files`. Each compiler error goes into `errors`.
pub(super) fn build(
    workshop: &Workshop,
    handout: &Files,
    mut work: Files,
    student_files: &[PathBuf],
    errors: &mut Vec<String>,
) -> Result<Option<Built>, Error> {
    let attempt =
        |work: &Files| workshop.build(&handout.clone().into_iter().chain(work.clone()).collect());
    // A student's file with all that was added beside it.
    let without = |work: &Files, file: &PathBuf| {
        let mut rest = work.clone();
        rest.retain(|path, _| file.parent().is_none_or(|folder| !path.starts_with(folder)));
        let blank = String::from_utf8_lossy(&handout[file])
            .replace("todo!(", &format!("todo!(\"{BROKEN}\"); todo!("));
        rest.insert(file.clone(), blank.into_bytes());
        rest
    };
    let mut given_up = Vec::new();
    for _ in 0..ROUNDS {
        let faults = match attempt(&work)? {
            Ok(built) => return Ok(Some(built)),
            Err(faults) => faults,
        };
        let new: Vec<_> = faults
            .iter()
            .take(3)
            .map(|fault| fault.text.clone())
            .filter(|text| !errors.contains(text))
            .collect();
        errors.extend(new);
        if faults
            .iter()
            .fold(false, |is_changed, fault| stub_function(&mut work, fault).is_some() | is_changed)
        {
            continue;
        }
        let is_at_fault = |file: &&PathBuf| {
            let mut places = faults.iter().filter_map(|fault| fault.place.as_ref());
            !given_up.contains(file)
                && places.any(|(path, _)| {
                    work.contains_key(path)
                        && file.parent().is_some_and(|folder| path.starts_with(folder))
                })
        };
        let Some(file) = student_files.iter().find(is_at_fault) else { break };
        work = without(&work, file);
        given_up.push(file);
    }
    // The error shows in the course's code, as when a signature was changed. Find the cause by trial.
    for file in student_files.iter().rev().filter(|file| !given_up.contains(file)) {
        if let Ok(built) = attempt(&without(&work, file))? {
            return Ok(Some(built));
        }
    }
    Ok(None)
}

/// Empties the function of the student's that `fault` is in. The lines keep their numbers.
fn stub_function(work: &mut Files, fault: &Diagnostic) -> Option<()> {
    let (path, line) = fault.place.as_ref()?;
    let bytes = work.get_mut(path)?;
    let mut source =
        String::from_utf8(bytes.clone()).ok()?.trim_start_matches('\u{feff}').to_owned();
    // The parser recurses, so it is not given nesting that no real program has.
    let nesting = source.bytes().scan(0_i32, |depth, byte| {
        *depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        Some(*depth)
    });
    nesting.max().filter(|&deepest| deepest < 100)?;
    let inside =
        functions(&source).ok()?.into_iter().find(|function| function.body.contains(line))?.inside;
    let body = source.get(inside.clone()).filter(|body| !body.contains(BROKEN))?;
    let stub = format!(" panic!(\"{BROKEN}\") {}", "\n".repeat(body.matches('\n').count()));
    source.replace_range(inside, &stub);
    *bytes = source.into_bytes();
    Some(())
}
