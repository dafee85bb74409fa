//! Progress and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A flag that the first Ctrl-C raises, so that work can end in good order. A second one exits.
pub fn interruption() -> anyhow::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    let mut first = None;
    ctrlc::set_handler(move || {
        raised.store(true, Ordering::Relaxed);
        // One key press can arrive twice, through a wrapper such as `timeout`.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200) {
            std::process::exit(1);
        }
    })?;
    Ok(flag)
}

/// A line on standard error, if that is a terminal, that is cleared when it is dropped.
pub fn progress(template: &str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    Ok(bar)
}
