//! `c4 grade`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anstream::eprintln;
use anyhow::Context;
use c4_course::{Class, Grade, Grader, OUTPUT_FOLDER, Options, summary};

use crate::flags::{self, CourseFlag};
use crate::terminal;

/// Grade submissions by the rubric
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  c4 grade .                           in a handout: a provisional mark
  c4 grade submissions.zip --bots      a class, keeping its bots for `c4 tournament c4-grades/bots`")]
pub struct Args {
    /// Folders, zips, a folder or zip of many, or a file that lists git URLs
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    course: CourseFlag,

    /// Where to keep the gradebook and feedback [default: c4-grades; none when a course grades itself]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print the grades as JSON
    #[arg(long)]
    json: bool,

    /// Keep each submission's bot in the output folder
    #[arg(long)]
    bots: bool,

    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, alias = "threads", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
    jobs: Option<u16>,

    /// The processor time for each test
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = flags::duration)]
    test_time: Duration,

    /// Let students' code use the network, and read and write your files
    #[arg(long)]
    no_sandbox: bool,

    /// Take PATH as one submission, and write Gradescope's results to this file
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let course = args.course.open()?;
    let is_own_work = matches!(&args.paths[..], [path] if path.canonicalize().is_ok_and(|path| path == course.root()));
    if !args.no_sandbox {
        flags::require_confinement()?;
    }
    let is_kept = args.bots || !is_own_work && args.gradescope.is_none();
    let output = args.out.clone().or(is_kept.then(|| OUTPUT_FOLDER.into()));
    let options = Options {
        output: output.clone(),
        jobs: flags::jobs(args.jobs),
        test_seconds: args.test_time.as_secs().max(1),
        confined: !args.no_sandbox,
        keep_bots: args.bots,
        stop: terminal::interruption()?,
    };
    let grader = Grader::new(&course, options)?;
    let class = if args.gradescope.is_some() {
        Class::of_one(&args.paths[0])
    } else {
        grader.find(&args.paths)?
    };
    let progress = terminal::progress("{spinner} {wide_bar} {pos}/{len} graded, {elapsed}")?;
    progress.set_length(class.submissions.len() as u64);
    let grades = grader.grade(&class, |_| progress.inc(1))?;
    drop(progress);
    anyhow::ensure!(
        grades.len() == class.submissions.len(),
        "stopped with {} of {} graded; the same command goes on from there",
        grades.len(),
        class.submissions.len()
    );

    let mut out = stdout().lock();
    match (&args.gradescope, &grades[..]) {
        (Some(path), [grade]) => std::fs::write(path, grade.to_gradescope().to_string())
            .with_context(|| format!("cannot write {}", path.display()))?,
        _ if args.json => writeln!(out, "{}", serde_json::to_string_pretty(&grades)?)?,
        (_, [grade]) => write!(out, "{grade}")?,
        _ => write!(out, "{}\n{}", table(&grades), summary(&grades))?,
    }
    if !grader.has_hidden_positions() {
        eprintln!(
            "This mark is provisional: the course's grader measures accuracy on other positions,\nand gives credit for one file when the other has a syntax error."
        );
    }
    if let Some(folder) = output.as_ref().map(|folder| folder.display()) {
        eprintln!("\nThe gradebook and each student's feedback are in {folder}.");
        if args.bots {
            let format = if grades.len() > 30 { " --format swiss" } else { "" };
            eprintln!(
                "For the class tournament: c4 tournament {folder}/bots --move-time 50ms{format}"
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn table(grades: &[Grade]) -> String {
    let width = grades.iter().map(|grade| grade.name.chars().count()).fold(4, usize::max);
    let row = |name: &str, score: &str, tasks: String, remarks: &str| {
        let more = if remarks.chars().count() > 100 { "..." } else { "" };
        format!("{name:width$}  {score:>5} {tasks}  {remarks:.100}{more}").trim_end().to_owned()
            + "\n"
    };
    let numbers = (1..=grades.first().map_or(0, |grade| grade.tasks().count()))
        .map(|number| format!("{:>4}", format!("T{number}")));
    let rows = grades.iter().map(|grade| {
        let points =
            |points: f64| if grade.problem.is_some() { "-".to_owned() } else { points.to_string() };
        row(
            &grade.name,
            &points(grade.score),
            grade.tasks().map(|(_, score, _)| format!("{:>4}", points(score))).collect(),
            &grade.remarks(),
        )
    });
    row("Name", "Score", numbers.collect(), "") + &rows.collect::<String>()
}
