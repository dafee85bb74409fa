//! The referee, schedules and statistics. Bots that are programs are tested through `c4` itself.

mod accuracy;
mod contests;
mod entrants;
mod fixtures;
mod knockouts;
mod logs;
mod protocol;
mod refereeing;
mod statistics;
