//! The timing, the tables and the generated inputs that the benchmarks share.

pub mod landscapes;
pub mod masks;
pub mod shapes;

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Returns the least time of `work` in seconds, and its answer. The least time is the one that
/// other load disturbs least. The work is repeated for 0.3 s, and runs at least once.
pub fn time<T>(work: impl FnMut() -> T) -> (f64, T) {
    time_for(Duration::from_millis(300), work)
}

/// Returns what [`time`] does, for one of very many inputs. The work is repeated for only 5 ms.
pub fn time_briefly<T>(work: impl FnMut() -> T) -> (f64, T) {
    time_for(Duration::from_millis(5), work)
}

fn time_for<T>(duration: Duration, mut work: impl FnMut() -> T) -> (f64, T) {
    let (started, answer) = (Instant::now(), work());
    let mut least = started.elapsed();
    while started.elapsed() < duration {
        let start = Instant::now();
        black_box(work());
        least = least.min(start.elapsed());
    }
    (least.as_secs_f64(), answer)
}

/// Formats seconds as microseconds or milliseconds.
pub fn duration(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{:.1} µs", seconds * 1e6)
    } else {
        format!("{:.2} ms", seconds * 1e3)
    }
}

/// Returns the most memory that this process has held, in words. Only Linux tells it.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    match line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()) {
        Some(kibibytes) => format!("{} MiB", kibibytes / 1024),
        None => "not known".into(),
    }
}

/// Starts a Markdown table.
pub fn table(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

/// Returns whether the command line selects this row. `cargo bench -- WORD` runs only the rows
/// whose name contains the word.
pub fn wanted(name: &str) -> bool {
    std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .all(|word| name.contains(&word))
}
