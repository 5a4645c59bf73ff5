//! The files that a search writes. They are claimed before any work starts, and appear only once
//! all of it is done.

use inrect_data::geometry::{Point, Shape};
use inrect_data::{Diagnostic, Error, Result};
use inrect_io::output::Draft;
use inrect_io::plot::Plot;
use inrect_io::vector::{LayerFormat, Output, Row, Schema, merge_fields};
use inrect_results::{ResultColumns, Rows};

use crate::args::{Global, Regions};

/// Which regions `--with-outline` puts in the output.
#[derive(Clone, Copy)]
pub enum WantedRegions {
    None,
    /// A drawing shows only the regions whose results are kept.
    WithResults,
    All,
}

impl WantedRegions {
    pub fn includes(self, has_results: bool) -> bool {
        match self {
            Self::None => false,
            Self::WithResults => has_results,
            Self::All => true,
        }
    }
}

#[derive(Default)]
pub struct Outputs {
    plot_draft: Option<Draft>,
    plot: Option<Plot>,
    /// The claimed file of the layer. It becomes `layer` when the first input has been opened.
    layer_draft: Option<(Draft, LayerFormat)>,
    layer: Option<Output>,
    with_outline: bool,
    /// The schema of all inputs so far, and the name of the first.
    schema: Option<(Schema, String)>,
    /// The rows of bad files that came before the first good one.
    early_rows: Vec<Rows>,
}

impl Outputs {
    pub fn new(args: &Regions, global: &Global) -> Result<Self> {
        if global.plot.is_some() && args.files.len() > 1 {
            return Err(Error::new(
                "--plot takes the results of one input, and several were given",
            ));
        }
        let plot_draft = global.plot_draft(&args.all_inputs())?;
        let mut layer_draft = None;
        if let Some(path) = args.output() {
            let draft = global.draft(path)?;
            let format = LayerFormat::of(&draft, args.output_format.as_deref())?;
            layer_draft = Some((draft, format));
        }
        if args.with_outline
            && !layer_draft
                .as_ref()
                .is_some_and(|(_, format)| format.draws() || format.has_layers())
        {
            return Err(Error::option(
                "with_outline",
                "needs -o in GeoPackage, DXF or SVG",
            ));
        }
        Ok(Self {
            plot_draft,
            layer_draft,
            with_outline: args.with_outline,
            ..Self::default()
        })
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

    /// Adds an input's columns to the layer's. Fails if its CRS or its unit is not that of the
    /// earlier inputs.
    pub fn add_schema(&mut self, name: &str, schema: Schema) -> Result<()> {
        let Some((shared, first)) = &mut self.schema else {
            self.schema = Some((schema, name.into()));
            return Ok(());
        };
        let refusal = |what: &str, [one, other]: [String; 2]| {
            let cause =
                format!("one layer has one {what}, but {first} has {one} and {name} has {other}");
            Err(Error::new(cause).of_output("-o".as_ref()))
        };
        if shared.crs.conflicts_with(&schema.crs)
            || shared.crs.says_nothing() != schema.crs.says_nothing()
        {
            return refusal("CRS", [shared.crs.name(), schema.crs.name()]);
        }
        let units =
            [&shared.units, &schema.units].map(|units| units.clone().unwrap_or("none".into()));
        if shared.crs.says_nothing() && units[0] != units[1] {
            return refusal("unit", units);
        }
        merge_fields(&mut shared.fields, schema.fields);
        Ok(())
    }

    /// Prepares for the rows of one input. The first call starts the layer.
    pub fn start_input(
        &mut self,
        name: &str,
        schema: Schema,
        columns: &ResultColumns,
    ) -> Result<()> {
        if self.wants_layer() {
            self.add_schema(name, schema)?;
        }
        if let Some((draft, format)) = self.layer_draft.take()
            && let Some((schema, _)) = &self.schema
        {
            self.layer = Some(Output::new(
                draft,
                format,
                schema.clone(),
                columns.fields(),
                self.with_outline.then(|| columns.region_fields()),
            )?);
        }
        for rows in std::mem::take(&mut self.early_rows) {
            self.write(rows)?;
        }
        Ok(())
    }

    pub fn write(&mut self, rows: Rows) -> Result<()> {
        self.write_placed(rows, |corners| corners)
    }

    /// Writes rows whose corners `place` moves from an image's pixels to its map.
    pub fn write_placed(
        &mut self,
        rows: Rows,
        place: impl Fn([Point; 4]) -> [Point; 4],
    ) -> Result<()> {
        if let Some(layer) = &mut self.layer {
            rows.each(|row| {
                layer.write(Row {
                    corners: row.corners.map(&place),
                    ..row
                })
            })?;
        } else if self.layer_draft.is_some() {
            self.early_rows.push(rows);
        }
        Ok(())
    }

    pub fn wanted_regions(&self) -> WantedRegions {
        match &self.layer {
            Some(layer) if self.with_outline && layer.format().draws() => {
                WantedRegions::WithResults
            }
            Some(_) if self.with_outline => WantedRegions::All,
            _ => WantedRegions::None,
        }
    }

    /// Writes a region itself.
    pub fn region(&mut self, row: Row, shape: &Shape) -> Result<()> {
        match &mut self.layer {
            Some(layer) => layer.region(row, shape),
            None => Ok(()),
        }
    }

    /// Moves the files into place, and returns warnings about what the layer could not keep.
    pub fn commit(self) -> Result<Vec<Diagnostic>> {
        let warnings = match self.layer {
            Some(layer) => layer.commit()?,
            None => Vec::new(),
        };
        if let Some((plot, draft)) = self.plot.zip(self.plot_draft) {
            plot.save(draft)?;
        }
        Ok(warnings)
    }
}
