//! The files that `find` writes. They are claimed before any work, and appear only once all of it is done.

use inrect_io::output::Draft;
use inrect_io::plot::Plot;
use inrect_io::vector::{Attributes, Field, Output, Row, Schema};
use inrect_query::{Error, Result};

use crate::args::{Common, Find};

#[derive(Default)]
pub struct Outputs {
    plot_draft: Option<Draft>,
    layer_draft: Option<Draft>,
    plot: Option<Plot>,
    layer: Option<Output>,
}

impl Outputs {
    pub fn new(args: &Find, common: &Common) -> Result<Self> {
        for (given, flag) in [(common.plot.is_some(), "--plot"), (args.output.is_some(), "-o")] {
            if given && args.files.len() > 1 {
                return Err(Error::new(format!("{flag} takes the results of one input, and several were given")));
            }
        }
        let inputs: Vec<_> = args.files.iter().chain(&args.polygons.obstacles).cloned().collect();
        let plot_draft = common.plot_draft(&inputs)?;
        let layer_draft = args.output.as_ref().map(|path| common.draft(path)).transpose()?;
        layer_draft.as_ref().map(Output::check_name).transpose()?;
        Ok(Self { plot_draft, layer_draft, plot: None, layer: None })
    }

    pub fn wants_plot(&self) -> bool {
        self.plot_draft.is_some()
    }

    pub fn wants_layer(&self) -> bool {
        self.layer_draft.is_some() || self.layer.is_some()
    }

    pub fn set_plot(&mut self, plot: Plot) {
        self.plot = Some(plot);
    }

    pub fn start_layer(&mut self, schema: Schema, results: Vec<Field>) -> Result<()> {
        self.layer = self.layer_draft.take().map(|draft| Output::new(draft, schema, results)).transpose()?;
        Ok(())
    }

    pub fn write(&mut self, row: Row, results: Attributes) -> Result<()> {
        self.layer.as_mut().map_or(Ok(()), |layer| layer.write(row, results))
    }

    /// Returns warnings on what the layer does not keep.
    pub fn commit(self) -> Result<Vec<String>> {
        let warnings = self.layer.map(Output::commit).transpose()?;
        self.plot.zip(self.plot_draft).map(|(plot, draft)| plot.save(draft)).transpose()?;
        Ok(warnings.unwrap_or_default())
    }
}
