//! From the flags that were given to the engine's request.
//!
//! A flag whose field has the name of a row in the engine's table of options needs no code here.
//! Its text is passed on as it was typed, because it may name attributes.

use std::path::PathBuf;

use clap::ArgMatches;
use clap::parser::ValueSource;
use inrect_data::{Error, Result};
use inrect_query::{BoxSearch, OPTIONS, Request, Task, Value, ValueType};

use super::search::AvoidedLayer;

pub fn request_of(task: Task, flags: &ArgMatches) -> Result<Request> {
    let mut request = Request::new(task);
    for row in OPTIONS.iter().filter(|row| is_given(row.name, flags)) {
        request.set(row.name, value_of(row.name, row.value_type, flags))?;
    }
    if request.fill_holes == Some(u64::MAX) {
        refuse_size_of_holes_as_file(flags)?;
    }
    // These two flags are short for a value of another option.
    if is_given("square", flags) {
        request.set("aspect", Value::Number(1.0))?;
    }
    if is_given("planar", flags) {
        request.set("geographic", Value::Switch(false))?;
    }
    Ok(request)
}

pub fn box_search_of(flags: &ArgMatches) -> Result<BoxSearch> {
    let options = OPTIONS.iter().map(|row| (row.name, row.value_type));
    let given = options
        .chain([("cube", ValueType::Switch)])
        .filter(|(name, _)| is_given(name, flags));
    BoxSearch::new(given.map(|(name, value_type)| (name, value_of(name, value_type, flags))))
}

/// Fails on `--fill-holes 5`, which would fill all holes, and only then miss a file of that name.
fn refuse_size_of_holes_as_file(flags: &ArgMatches) -> Result<()> {
    let mut files = flags.get_many::<PathBuf>("files").into_iter().flatten();
    match files.find(|path| path.to_string_lossy().parse::<u64>().is_ok() && !path.exists()) {
        Some(size) => {
            let cause = format!("write its size as --fill-holes={}", size.display());
            Err(Error::option("fill_holes", cause))
        }
        None => Ok(()),
    }
}

fn is_given(name: &str, flags: &ArgMatches) -> bool {
    flags.ids().any(|id| id == name) && flags.value_source(name) == Some(ValueSource::CommandLine)
}

fn value_of(name: &str, value_type: ValueType, flags: &ArgMatches) -> Value {
    let typed = flags.get_raw(name).into_iter().flatten();
    let mut texts = typed.map(|text| Value::from(&*text.to_string_lossy()));
    match value_type {
        ValueType::Switch => Value::Switch(true),
        ValueType::SwitchOrLimit => texts.next().unwrap_or(Value::Switch(true)),
        ValueType::Ranges => Value::List(texts.collect()),
        ValueType::Distances => {
            let layers = flags.get_many::<AvoidedLayer>(name).into_iter().flatten();
            Value::List(layers.map(|layer| layer.distance.as_str().into()).collect())
        }
        _ => texts.next().expect("a flag that was given has a value"),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::args::Cli;

    #[test]
    fn every_option_of_the_engine_is_a_flag_of_the_commands_that_it_applies_to() {
        let cli = Cli::command();
        for (task, name) in [
            (Task::Find, "find"),
            (Task::Pack, "pack"),
            (Task::Crop, "crop"),
            (Task::Box, "box"),
        ] {
            let command = cli.find_subcommand(name).unwrap();
            for row in OPTIONS {
                let has_flag = command
                    .get_arguments()
                    .any(|flag| flag.get_id() == row.name);
                // A crop is of an image, so its command has no flags for polygons.
                let is_for_polygons =
                    row.inputs == [inrect_query::InputKind::Polygons] || row.name == "geographic";
                let applies = row.tasks.contains(&task) && !(task == Task::Crop && is_for_polygons);
                let is_own = task == Task::Box && BoxSearch::OWN_OPTIONS.contains(&row.name);
                assert_eq!(has_flag, applies || is_own, "{name} and {}", row.name);
            }
        }
    }
}
