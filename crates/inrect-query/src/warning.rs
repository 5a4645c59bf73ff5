//! The warnings that come with a search's results, and their tally over many regions.

use std::mem::discriminant;

use inrect::layout::{Layout, Pattern};
use inrect_data::{Diagnostic, Kind};

const CAP_REACHED: &str = "the search reached its cap on work, so";
const UNDECIDED: &str = "it is undecided whether anything fits";

/// Warns that the search for a rectangle stopped early. `shortcuts` are options that would have
/// made it shorter.
pub(crate) fn capped(
    is_undecided: bool,
    upper_bound: f64,
    shortcuts: &[&'static str],
) -> Diagnostic {
    let state = if is_undecided {
        UNDECIDED
    } else {
        "the gap is wider than the tolerance"
    };
    let mut warning = Diagnostic::warning(format_args!(
        "{CAP_REACHED} {state} (upper bound about {}); ",
        upper_bound as f32
    ));
    for (index, option) in shortcuts.iter().enumerate() {
        let is_last = index + 1 == shortcuts.len();
        warning = warning.mention(option).text(if is_last {
            " shortens the search, and "
        } else {
            " or "
        });
    }
    warning
        .mention("effort")
        .text(" raises the cap")
        .of_kind(Kind::Capped)
}

/// Warns that the search for a rectangle that may hold outside pixels stopped early.
pub(crate) fn capped_with_outside(area: u64, upper_bound: u64) -> Diagnostic {
    let state = match area {
        0 => UNDECIDED,
        _ if area < upper_bound => "a larger rectangle may exist",
        _ => "ties or a better place may be missing",
    };
    Diagnostic::warning(format_args!(
        "{CAP_REACHED} {state} (upper bound {upper_bound})"
    ))
    .advise("effort", "raises the cap")
    .of_kind(Kind::Capped)
}

/// Returns a warning if the search for any of these layouts stopped early.
pub(crate) fn capped_layouts<R>(layouts: &[Layout<R>]) -> Option<Diagnostic> {
    let capped = layouts.iter().filter(|layout| layout.is_capped());
    let emptiest = capped.min_by_key(|layout| layout.pieces().len())?;
    let state = match emptiest.pattern() {
        _ if emptiest.pieces().is_empty() => UNDECIDED,
        Pattern::Free => "some pinwheels or directions were not tried",
        _ => "some directions were not tried",
    };
    let warning = Diagnostic::warning(format_args!("{CAP_REACHED} {state}"));
    Some(
        warning
            .advise("effort", "raises the cap")
            .of_kind(Kind::Capped),
    )
}

/// Warns that the local projection changes lengths by up to `fraction`.
pub(crate) fn distorted(fraction: f64) -> Diagnostic {
    Diagnostic::warning(format_args!(
        "the region is large for a local projection, with a distortion of up to {:.1}%; project \
         it first, or use ",
        fraction * 100.0
    ))
    .mention("planar")
    .of_kind(Kind::Distorted(fraction))
}

/// The warnings of many regions, one of each sort.
#[derive(Default)]
pub struct Tally(Vec<Counted>);

pub struct Counted {
    /// The first warning of its sort, or the one with the worst distortion.
    pub warning: Diagnostic,
    /// How many regions got such a warning.
    pub count: usize,
    /// The index of the first of those regions.
    pub first: usize,
}

impl Tally {
    pub fn add(&mut self, region: usize, warning: Diagnostic) {
        let is_same_sort = |known: &&mut Counted| match warning.kind {
            Kind::Capped | Kind::Distorted(_) => {
                discriminant(&known.warning.kind) == discriminant(&warning.kind)
            }
            _ => known.warning == warning,
        };
        let Some(known) = self.0.iter_mut().find(is_same_sort) else {
            return self.0.push(Counted {
                warning,
                count: 1,
                first: region,
            });
        };
        known.count += 1;
        if let (Kind::Distorted(worst), Kind::Distorted(fraction)) =
            (known.warning.kind, warning.kind)
            && fraction > worst
        {
            known.warning = warning;
        }
    }

    pub fn take(&mut self) -> Vec<Counted> {
        std::mem::take(&mut self.0)
    }
}
