//! `c4 grade`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anstream::eprintln;
use anyhow::{Context, ensure};
use c4_course::{
    ADJUSTMENTS, Class, Grade, Grader, Layout, OUTPUT_FOLDER, Options, Preview, Report, summary,
    task_names,
};
use c4_text::printable;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use comfy_table::CellAlignment;

use crate::flags::{self, CourseFlag, WrongCall};
use crate::terminal;

/// How much of a student's remarks the table of marks shows. The gradebook has the rest.
const REMARK_CHARACTERS: usize = 100;
/// With more bots than this, a round robin takes too long.
const ROUND_ROBIN_BOTS: usize = 30;

/// Grade submissions by the rubric
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  c4 grade .                                      in a handout: a provisional mark
  c4 grade submissions.zip --dry-run              who is in a download
  c4 grade submissions.zip --roster export.csv    a class, with files to upload to the platform
  c4 grade submissions.zip --bots                 and keep its bots for `c4 tournament c4-grades/bots`
  c4 grade                                        after a change to c4-grades/adjustments.csv")]
pub struct Args {
    /// A platform's download, folders, zips, or a file that lists git URLs. With none, nothing is
    /// built: the output folder is brought up to date with the roster and the adjustments
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    course: CourseFlag,

    /// How PATH is laid out [default: as it appears to be]
    #[arg(long, value_name = "KIND", ignore_case = true, requires = "paths", value_parser = layout())]
    from: Option<Layout>,

    /// List who was found, and grade nothing
    #[arg(long, requires = "paths")]
    dry_run: bool,

    /// The platform's gradebook export or worksheet, or a plain list [default: the last one given]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// Which of the roster's assignments gets the marks: its title, some words of it, or its id
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,

    /// Where to keep the gradebook and feedback [default: c4-grades; none when a course grades itself]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print the grades as JSON
    #[arg(long)]
    json: bool,

    /// Keep each submission's bot in the output folder
    #[arg(long, requires = "paths")]
    bots: bool,

    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, alias = "threads", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=128))]
    jobs: Option<u16>,

    /// The processor time for each test [default: 5min, and 3s for one call of the student's code]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    test_time: Option<Duration>,

    /// Let students' code use the network, and read and write your files
    #[arg(long)]
    no_sandbox: bool,

    /// For Gradescope's script, which is root: run students' code as other users, with no network
    #[arg(long, hide = true, requires = "gradescope", conflicts_with = "no_sandbox")]
    unprivileged: bool,

    /// Take PATH as one submission, and write Gradescope's results to this file
    #[arg(long, value_name = "FILE", requires = "paths", conflicts_with_all = ["from", "dry_run"])]
    gradescope: Option<PathBuf>,
}

fn layout() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::ALL.map(Layout::name)).try_map(|name| name.parse::<Layout>())
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let course = args.course.open()?;
    let is_own_work = matches!(&args.paths[..], [path] if is_same_file(path, course.root()))
        && args.from.is_none_or(|layout| layout == Layout::Single);
    let output = args.output_folder(is_own_work)?;
    let confined = args.confinement(is_own_work)?;
    let grader = Grader::new(&course, args.options(output.clone(), confined)?)?;
    let class = match args.gradescope {
        Some(_) => Class::of_one(&args.paths[0])?,
        None => grader.find(&args.paths)?,
    };
    if !is_own_work && args.gradescope.is_none() {
        explain_intake(&class);
    }
    if args.dry_run {
        print_preview(&grader.preview(&class)?, args.json)?;
        return Ok(ExitCode::SUCCESS);
    }

    let progress = terminal::progress("{spinner} {wide_bar} {pos}/{len} graded, {elapsed}")?;
    progress.set_length(class.submissions.len() as u64);
    let report = grader.run(&class, |_| progress.inc(1))?;
    drop(progress);
    let (done, all) = (report.grades.len(), class.submissions.len());
    ensure!(
        done == all,
        "stopped with {done} of {all} graded; the same command goes on from there"
    );

    match &args.gradescope {
        Some(path) => write_gradescope(&report, path)?,
        None => print_grades(&report, args.json)?,
    }
    if !grader.has_hidden_positions() {
        eprintln!(
            "This mark is provisional: the course's grader measures accuracy on other positions."
        );
    }
    if let Some(folder) = &output {
        explain_output(&report, folder, args.bots);
    }
    let faults = report.machine_faults;
    ensure!(
        faults == 0,
        "this machine failed on {faults} of {all}; the same command tries those again"
    );
    let has_mark = report.grades.iter().any(|grade| grade.problem.is_none());
    ensure!(all == 0 || has_mark || args.gradescope.is_some(), "nothing could be graded");
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn output_folder(&self, is_own_work: bool) -> anyhow::Result<Option<PathBuf>> {
        let is_kept =
            self.bots || self.roster.is_some() || !is_own_work && self.gradescope.is_none();
        let output = self.out.clone().or(is_kept.then(|| OUTPUT_FOLDER.into()));
        let has_grades = output.as_ref().is_some_and(|folder| folder.join("records").is_dir());
        if self.paths.is_empty() && !has_grades {
            let advice = "name what to grade, such as `c4 grade submissions.zip` or `c4 grade .`, \
                          or name earlier grades with --out";
            return Err(WrongCall(advice).into());
        }
        Ok(output)
    }

    /// Whether to confine students' code. Where this system cannot, other people's code is refused.
    /// One's own is not, as grading it risks no more than `cargo test` does.
    fn confinement(&self, is_own_work: bool) -> anyhow::Result<bool> {
        if self.no_sandbox || self.dry_run || self.paths.is_empty() {
            Ok(false)
        } else if is_own_work || self.unprivileged {
            Ok(c4_sandbox::can_confine().is_ok())
        } else {
            flags::require_confinement().map(|()| true)
        }
    }

    fn options(&self, output: Option<PathBuf>, confined: bool) -> anyhow::Result<Options> {
        Ok(Options {
            output,
            layout: self.from,
            roster: self.roster.clone(),
            column: self.column.clone(),
            jobs: flags::jobs(self.jobs),
            test_seconds: self.test_time.map(|time| time.as_secs().max(1)),
            confined,
            unprivileged: self.unprivileged,
            keep_bots: self.bots,
            stop: terminal::interruption()?,
        })
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!([first, second].map(Path::canonicalize), [Ok(first), Ok(second)] if first == second)
}

/// Says how the paths were read.
fn explain_intake(class: &Class) {
    for (layout, count) in class.layouts() {
        let submissions = if count == 1 { "submission" } else { "submissions" };
        eprintln!("Found {count} {submissions}, read as --from {layout}.");
    }
    if !class.left_out.is_empty() {
        eprintln!("Left out, as nobody's: {}", printable(&class.left_out.join(", ")));
    }
}

fn explain_output(report: &Report, folder: &Path, has_bots: bool) {
    eprintln!("\nThe gradebook and each student's feedback are in {}.", folder.display());
    for notice in &report.notices {
        eprintln!("{}", printable(notice));
    }
    let adjustments = folder.join(ADJUSTMENTS);
    if Path::new(ADJUSTMENTS).exists() && !is_same_file(ADJUSTMENTS.as_ref(), &adjustments) {
        eprintln!("warning: ./{ADJUSTMENTS} was not read; its place is {}", adjustments.display());
    }
    if has_bots {
        let format = if report.class.len() > ROUND_ROBIN_BOTS { " --format swiss" } else { "" };
        let bots = folder.join("bots");
        eprintln!(
            "For the class tournament: c4 tournament {} --move-time 50ms{format}",
            bots.display()
        );
    }
}

/// A fault of the machine leaves no results, so that the service reports no mark rather than a 0.
fn write_gradescope(report: &Report, path: &Path) -> anyhow::Result<()> {
    let grade = &report.grades[0];
    ensure!(report.machine_faults == 0, "{}", grade.remarks());
    std::fs::write(path, grade.to_gradescope().to_string())
        .with_context(|| format!("cannot write {}", path.display()))
}

fn print_grades(report: &Report, as_json: bool) -> anyhow::Result<()> {
    let Report { grades, class, .. } = report;
    let mut out = stdout().lock();
    match &grades[..] {
        [] if as_json => writeln!(out, "{}", serde_json::to_string_pretty(class)?)?,
        _ if as_json => writeln!(out, "{}", serde_json::to_string_pretty(grades)?)?,
        [grade] => write!(out, "{grade}")?,
        _ => write!(out, "{}\n{}", marks_table(class), summary(class))?,
    }
    Ok(())
}

fn marks_table(grades: &[Grade]) -> String {
    let tasks = task_names(grades);
    let has_late = grades.iter().any(|grade| grade.late.is_some());
    let mut header = vec!["Name".to_owned(), "Score".to_owned()];
    header.extend(tasks.iter().map(|task| short_title(task)));
    header.extend(has_late.then(|| "Late".to_owned()));
    header.push(String::new());

    let shown = |points: Option<f64>| points.map_or("-".to_owned(), |points| points.to_string());
    let row = |grade: &Grade| {
        let mut row = vec![grade.name.clone(), shown(grade.mark())];
        row.extend(tasks.iter().map(|task| shown(grade.task_score(task))));
        row.extend(has_late.then(|| if grade.late.is_some() { "late" } else { "" }.to_owned()));
        let remarks = grade.remarks();
        let more = if remarks.chars().count() > REMARK_CHARACTERS { "..." } else { "" };
        row.push(format!("{remarks:.REMARK_CHARACTERS$}{more}"));
        row
    };
    table(header, grades.iter().map(row), 1..2 + tasks.len())
}

/// `T1` for `task1_move`, and `S2` for `task_s2_alphabeta`, as the assignment numbers them.
fn short_title(task: &str) -> String {
    let number =
        task.strip_prefix("task").and_then(|rest| rest.split('_').find(|word| !word.is_empty()));
    match number {
        Some(number) if number.starts_with(char::is_numeric) => format!("T{number}"),
        Some(label) => label.to_uppercase(),
        None => task.to_owned(),
    }
}

fn print_preview(preview: &Preview, as_json: bool) -> anyhow::Result<()> {
    let mut out = stdout().lock();
    if let Some(roster) = &preview.roster {
        eprintln!("{}", printable(roster));
    }
    if as_json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&preview.submissions)?)?);
    }
    let rows = preview.submissions.iter().map(|row| {
        let found = match &row.problem {
            Some(problem) => format!("CANNOT BE GRADED: {problem}."),
            None => {
                row.files.iter().map(|file| short_name(file)).collect::<Vec<_>>().join(", ") + "."
            }
        };
        let when = row.late.as_ref().or(row.student.handed_in.as_ref());
        vec![
            row.name.clone(),
            row.student.id.clone().unwrap_or_default(),
            when.cloned().unwrap_or_default(),
            format!("{found} {}", row.remarks.join(" ")),
        ]
    });
    let header = ["Name", "Id", "Handed in", "Files"].map(str::to_owned).to_vec();
    write!(out, "{}", table(header, rows, 0..0))?;
    if !preview.without_submission.is_empty() {
        let names = preview.without_submission.join("\n  ");
        writeln!(out, "\nOn the roster, with nothing here:\n  {}", printable(&names))?;
    }
    Ok(())
}

/// A file without its folders. A repository keeps its whole address.
fn short_name(file: &str) -> &str {
    file.rsplit_once('/').filter(|_| file.ends_with(".rs")).map_or(file, |(_, name)| name)
}

/// Columns without borders. Those in `numbers` are aligned to the right.
fn table(
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    numbers: std::ops::Range<usize>,
) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell).replace(['\n', '\t'], " ")));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numbers.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
