//! The `inrect` command. It is a library only so that the Python wheel can ship it, and has no
//! stable Rust API.

mod args;
mod boxes;
mod corners;
mod crop;
mod flip;
mod images;
mod memory;
mod progress;
mod report;
mod search;
mod signals;
mod system;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{CommandFactory, FromArgMatches};
use inrect_data::Error;
use inrect_query::Task;

use args::{Cli, Command, box_search_of, request_of};
use report::{Entry, Report};

/// Runs the command, whose name is the first argument, and returns its exit status. It takes charge
/// of the process: from then on, a lack of memory ends it.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    memory::end_process_on_failure();
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (Cli { command, global }, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let (_, flags) = matches.subcommand().expect("a subcommand is required");
    let mut report = Report::new(global.style());
    let outcome = thread_pool(global.threads).and_then(|pool| {
        pool.install(|| match &command {
            Command::Find(args) => search::run(
                &args.regions,
                request_of(Task::Find, flags)?,
                &global,
                &mut report,
            ),
            Command::Pack(args) => search::run(
                &args.regions,
                request_of(Task::Pack, flags)?,
                &global,
                &mut report,
            ),
            Command::Crop(args) => {
                crop::run(args, request_of(Task::Crop, flags)?, &global, &mut report)
            }
            Command::Box(args) => boxes::run(args, &box_search_of(flags)?, &global, &mut report),
            Command::Corners(args) => corners::run(args, &global, &mut report),
            Command::Flip(args) => flip::run(args, &global, &mut report),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "inrect", &mut script);
                report.print(Entry::of_text(script));
                Ok(())
            }
        })
    });
    if let Err(error) = outcome {
        report.fatal(&error);
    }
    report.finish()
}

fn thread_pool(threads: Option<NonZeroUsize>) -> inrect_data::Result<rayon::ThreadPool> {
    /// As much as a main thread has, for input that is nested up to its limit.
    const STACK_BYTES: usize = 8 << 20;
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(cores, |threads| threads.min(cores)).get());
    pool.stack_size(STACK_BYTES)
        .build()
        .map_err(|error| Error::new(error).within("starting threads"))
}
