//! `index.html`: the class at a glance. It has no script, and fetches nothing.

use askama::Template;

use super::grade::{Grade, task_names};
use super::similar::{Author, Pair};
use super::summary;
use crate::digest::portable;
use crate::remark::Remark;
use crate::similarity::Passage;

const BANDS: usize = 10;
/// The rest are in `similar.csv`.
const SHOWN_PAIRS: usize = 40;
const SHOWN_PASSAGES: usize = 4;
const SHOWN_LINES: usize = 120;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    headline: String,
    notices: &'a [String],
    bands: Vec<Bar>,
    failures: Vec<Bar>,
    need_a_look: Vec<Row<'a>>,
    /// Each with its heading.
    name_lists: [(&'static str, Vec<&'a str>); 2],
    pairs: Vec<ShownPair<'a>>,
    pair_count: usize,
    tasks: Vec<&'a str>,
    items: Vec<&'a str>,
    rows: Vec<Row<'a>>,
}

struct Bar {
    label: String,
    count: usize,
    /// Its length, as a share of the longest that it could be.
    percent: usize,
}

struct Row<'a> {
    grade: &'a Grade,
    score: String,
    points: Vec<String>,
    remarks: String,
}

struct ShownPair<'a> {
    names: [&'a str; 2],
    evidence: String,
    passages: Vec<[Excerpt; 2]>,
}

struct Excerpt {
    place: String,
    code: String,
}

pub(super) fn page(grades: &[Grade], pairs: &[Pair<'_>], notices: &[String]) -> String {
    let tasks = task_names(grades);
    let tested = grades.iter().filter(|grade| grade.test_score.is_some()).count();
    let failure = |(test, count): (&str, usize)| Bar {
        label: test.to_owned(),
        count,
        percent: 100 * count / tested,
    };
    let mut need_a_look: Vec<Row<'_>> =
        grades.iter().filter(|grade| grade.needs_a_look()).map(reasons_row).collect();
    need_a_look.sort_by_key(|row| (row.grade.problem.is_none(), row.grade.is_final));
    let names = |is_listed: fn(&Grade) -> bool| {
        grades.iter().filter(|grade| is_listed(grade)).map(|grade| grade.name.as_str()).collect()
    };
    let page = Page {
        headline: summary::headline(grades),
        notices,
        bands: bands(grades),
        failures: summary::commonest_failures(grades).into_iter().map(failure).collect(),
        need_a_look,
        name_lists: [
            ("Not final", names(summary::is_waiting)),
            ("Handed in nothing", names(summary::has_nothing)),
        ],
        pairs: pairs.iter().take(SHOWN_PAIRS).map(shown_pair).collect(),
        pair_count: pairs.len(),
        items: grades
            .iter()
            .take(1)
            .flat_map(|grade| &grade.by_hand)
            .map(|item| item.name.as_str())
            .collect(),
        rows: grades.iter().map(|grade| row(grade, &tasks)).collect(),
        tasks,
    };
    page.to_string()
}

/// How many marks are in each tenth of the full mark. The full mark itself is in the last.
fn bands(grades: &[Grade]) -> Vec<Bar> {
    let mut counts = [0; BANDS];
    for grade in grades {
        if let Some(mark) = grade.mark() {
            let band = (BANDS as f64 * mark / grade.max_score) as usize;
            counts[band.min(BANDS - 1)] += 1;
        }
    }
    let tallest = counts.into_iter().fold(1, usize::max);
    let bar = |(band, count): (usize, usize)| Bar {
        label: format!("{}%", band * 100 / BANDS),
        count,
        percent: 100 * count / tallest,
    };
    counts.into_iter().enumerate().map(bar).collect()
}

fn row<'a>(grade: &'a Grade, tasks: &[&str]) -> Row<'a> {
    let shown = |points: Option<f64>| points.map_or("–".to_owned(), |points| points.to_string());
    let task_points = tasks.iter().map(|task| grade.task_score(task));
    let points = task_points.chain(grade.by_hand.iter().map(|item| item.score)).map(shown);
    Row { grade, score: shown(grade.mark()), points: points.collect(), remarks: grade.remarks() }
}

/// A row with only the remarks that call for a look.
fn reasons_row(grade: &Grade) -> Row<'_> {
    let mut reasons = grade.clone();
    reasons.notes.retain(Remark::needs_a_look);
    Row { remarks: reasons.remarks(), ..row(grade, &[]) }
}

fn shown_pair<'a>(pair: &Pair<'a>) -> ShownPair<'a> {
    let passages = pair.evidence.passages.iter().take(SHOWN_PASSAGES);
    let side_by_side = |(first, second): &(Passage, Passage)| {
        [excerpt(pair.first, first), excerpt(pair.second, second)]
    };
    ShownPair {
        names: [pair.first.name, pair.second.name],
        evidence: pair.evidence.to_string(),
        passages: passages.map(side_by_side).collect(),
    }
}

fn excerpt(author: Author<'_>, passage: &Passage) -> Excerpt {
    let file = portable(&passage.file);
    let source = author.mark.sources.get(&file).map_or("", String::as_str);
    let lines = (1..).zip(source.lines()).filter(|(number, _)| passage.lines.contains(number));
    let code: String = lines
        .take(SHOWN_LINES)
        .map(|(number, line)| format!("{number:4}  {line:.300}\n"))
        .collect();
    let (first, last) = (passage.lines.start(), passage.lines.end());
    Excerpt { place: format!("{file}, lines {first} to {last}"), code: c4_text::printable(&code) }
}
