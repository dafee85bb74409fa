//! `c4 starter`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use c4_course::Edition;

use crate::flags::CourseFlag;

/// Write the students' handout: the assignment without its solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  c4 starter ../my-c4")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    course: CourseFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let course = args.course.open()?;
    let edited = course.write_handout(&args.folder)?;
    let mut out = stdout();
    writeln!(out, "Wrote the handout to {}. Its tasks are in:", args.folder.display())?;
    for file in edited {
        writeln!(out, "  {}", file.display())?;
    }
    if course.edition()? == Edition::Search {
        writeln!(
            out,
            "This is the search edition. Any classic handout holds its minimax and alphabeta,\n\
             so a student who has one, from any term or course, can copy them."
        )?;
    }
    writeln!(out, "Next: go there, read README.md, and run `cargo test task1`.")?;
    Ok(ExitCode::SUCCESS)
}
