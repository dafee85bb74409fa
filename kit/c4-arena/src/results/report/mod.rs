//! Standings with accuracy, as text or CSV.

mod bracket;
mod columns;
mod table;
mod text;

use std::time::Duration;

use c4_engine::Limit;
use c4_text::spreadsheet_cell;
use columns::Column;

use super::{Results, Standings};

/// Standings, with each player's accuracy and typical mistakes. It displays as text.
pub struct Report<'a> {
    results: &'a Results,
    standings: Standings,
}

impl<'a> Report<'a> {
    /// Rates the players, and spends up to `review_time` on measuring their accuracy.
    pub fn new(results: &'a Results, review_time: Duration) -> Self {
        let mut report = Self { results, standings: results.standings() };
        if !review_time.is_zero() {
            report.measure_accuracy(&Limit::time(review_time), |_, _| {});
        }
        report
    }

    /// Adds accuracy to a report that was made with no time for it. `progress` is told how many
    /// games have been reviewed, and of how many.
    pub fn measure_accuracy(&mut self, limit: &Limit, progress: impl FnMut(usize, usize)) {
        if let Err(error) = self.results.for_review.measure(&mut self.standings, limit, progress) {
            self.standings.notices.push(format!("Accuracy is left out: {error}."));
        }
    }

    /// The standings.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// The results that they come from.
    pub fn results(&self) -> &'a Results {
        self.results
    }

    /// The standings as CSV that is safe to open in a spreadsheet.
    pub fn to_csv(&self) -> Vec<u8> {
        const IN_MEMORY: &str = "writing to memory works";
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(Column::ALL.map(Column::heading)).expect(IN_MEMORY);
        for row in &self.standings.rows {
            let cells = Column::ALL.map(|column| match column {
                Column::Player => spreadsheet_cell(&row.name),
                number => number.cell(row),
            });
            csv.write_record(cells).expect(IN_MEMORY);
        }
        csv.into_inner().expect(IN_MEMORY)
    }
}
