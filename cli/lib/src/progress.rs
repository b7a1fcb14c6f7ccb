//! Progress on stderr, where that is a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use minutia::evaluate::Progress;

/// Shows a measurement's progress until it is dropped.
pub fn progress_bar() -> impl Fn(Progress) {
    let bar = bar();
    move |progress| {
        bar.set_message(progress.step);
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    }
}

/// Shows how much of a step is done, in percent, until it is dropped.
pub fn share_bar(step: &'static str) -> impl Fn(u64, u64) + Sync {
    let bar = LazyLock::new(move || counting_bar(step, 100));
    move |done, total| bar.set_position(100 * done / total.max(1))
}

/// A bar for `count` files, until it is dropped. One file has none.
pub fn counting_bar(step: &'static str, count: usize) -> ProgressBar {
    let bar = if count > 1 {
        bar()
    } else {
        ProgressBar::hidden()
    };
    bar.set_length(count as u64);
    bar.with_message(step)
}

fn bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:>10} {wide_bar} {pos}/{len}").expect("a valid template");
    ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Shows `message` while `work` runs.
pub fn with_spinner<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let result = work();
    spinner.finish_and_clear();
    result
}
