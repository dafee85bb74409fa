//! The parts of the rubric that no test decides: the late rule, and items marked by hand.

use toml_edit::{Datetime, DocumentMut, Item};

const LATE: &str = "late";
const BY_HAND: &str = "by_hand";

/// The columns of `adjustments.csv` and `gradebook.csv` that an item's own column would clash with.
const TAKEN_NAMES: [&str; 8] =
    ["student", "name", "id", "score", "late_days", "partners", "submission", "reason"];

/// The rubric's `[late]` and `[by_hand]` tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Policy {
    pub late: Option<LateRule>,
    pub by_hand: Vec<HandItem>,
}

/// What a late day costs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LateRule {
    /// A percentage of the full mark.
    pub percent_per_day: f64,
    /// Work that is more days late than this earns nothing.
    pub max_days: Option<u32>,
    /// The last minute that is on time, as `2027-03-01 23:59`, which sorts.
    pub due: Option<String>,
}

/// Something that the instructor marks, such as a report.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HandItem {
    pub name: String,
    pub points: f64,
}

impl Policy {
    /// The rubric's headings that belong here, and so name no task.
    pub const KEYS: [&str; 2] = [LATE, BY_HAND];

    /// Reads both tables from a rubric. Either may be absent.
    pub fn read(rubric: &DocumentMut) -> Result<Self, String> {
        let late = rubric.get(LATE).map(LateRule::read).transpose()?;
        let by_hand = rubric.get(BY_HAND).map(read_hand_items).transpose()?;
        Ok(Self { late, by_hand: by_hand.unwrap_or_default() })
    }
}

impl LateRule {
    fn read(item: &Item) -> Result<Self, String> {
        let advice = "[late] takes `percent_per_day`, from 0 to 100, and if you like `max_days`, \
                      a whole number, and `due`, a local time such as 2027-03-01 23:59:00";
        let table = item.as_table_like().ok_or(advice)?;
        if let Some((key, _)) =
            table.iter().find(|(key, _)| !["percent_per_day", "max_days", "due"].contains(key))
        {
            return Err(format!("`{key}` is not known; {advice}"));
        }
        let percent = table.get("percent_per_day").and_then(number);
        let percent_per_day = percent.filter(|percent| *percent <= 100.0).ok_or(advice)?;
        let whole_days = |days: &Item| u32::try_from(days.as_integer()?).ok();
        let max_days = table.get("max_days").map(|days| whole_days(days).ok_or(advice));
        let due = table.get("due").map(|due| last_minute(due).ok_or(advice));
        Ok(Self { percent_per_day, max_days: max_days.transpose()?, due: due.transpose()? })
    }

    /// The points that `days` take from a mark of `earned`, out of `full_mark`.
    pub fn penalty(&self, days: u32, earned: f64, full_mark: f64) -> f64 {
        if self.max_days.is_some_and(|max_days| days > max_days) {
            return earned;
        }
        let points_per_day = full_mark * self.percent_per_day / 100.0;
        earned.min(points_per_day * f64::from(days))
    }
}

/// A local time, in quotes or not, without its seconds. A date alone lasts until midnight.
fn last_minute(item: &Item) -> Option<String> {
    let due: Datetime = item.as_datetime().copied().or_else(|| item.as_str()?.parse().ok())?;
    let (hour, minute) = due.time.map_or((23, 59), |time| (time.hour, time.minute));
    due.date.filter(|_| due.offset.is_none()).map(|date| format!("{date} {hour:02}:{minute:02}"))
}

fn read_hand_items(item: &Item) -> Result<Vec<HandItem>, String> {
    let advice = "[by_hand] takes a line for each item, such as `report = 10`";
    let mut items = Vec::new();
    for (name, points) in item.as_table_like().ok_or(advice)?.iter() {
        if TAKEN_NAMES.contains(&name.to_lowercase().as_str()) {
            return Err(format!("`{name}` is a column of the gradebook; rename that item"));
        }
        items.push(HandItem { name: name.to_owned(), points: number(points).ok_or(advice)? });
    }
    Ok(items)
}

/// A number that is 0 or more.
pub(crate) fn number(item: &Item) -> Option<f64> {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
    number.filter(|number| (0.0..=1e6).contains(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Policy, String> {
        Policy::read(&text.parse().unwrap())
    }

    #[test]
    fn a_late_day_costs_a_share_of_the_full_mark_and_no_mark_is_negative() {
        let rule = read("[late]\npercent_per_day = 10\nmax_days = 3").unwrap().late.unwrap();
        let penalties = [0, 1, 3, 4].map(|days| rule.penalty(days, 80.0, 110.0));
        assert_eq!(penalties, [0.0, 11.0, 33.0, 80.0]);
        assert_eq!(rule.penalty(2, 5.0, 110.0), 5.0);
    }

    #[test]
    fn a_misspelled_or_impossible_rule_is_refused() {
        assert_eq!(read("").unwrap(), Policy::default());
        for (text, words) in [
            ("[late]\npercent_per_day = 10\nmaxdays = 3", "`maxdays` is not known"),
            ("[late]\npercent_per_day = 110", "from 0 to 100"),
            ("[late]\npercent_per_day = 1\ndue = \"1/3/2027\"", "a local time"),
            ("[late]\npercent_per_day = 1\ndue = 2027-03-01T12:00:00Z", "a local time"),
            ("late = 10", "[late] takes"),
            ("[by_hand]\nreport = -1", "report = 10"),
            ("[by_hand]\nScore = 1", "rename"),
        ] {
            assert!(read(text).unwrap_err().contains(words), "{text}");
        }
    }
}
