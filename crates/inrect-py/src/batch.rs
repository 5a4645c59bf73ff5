//! Searches many regions on all cores, a chunk at a time, and returns the results by column.

use std::collections::HashMap;

use inrect_data::Result;
use inrect_data::crs::Crs;
use inrect_data::geometry::Point;
use inrect_query::{Counted, Field, Series, check_same_crs};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::arrow::ArrowTable;
use crate::layer_file::LayerFile;
use crate::regions::{GeometryView, Given, View, name_for_pyproj};
use crate::result_table::{ResultTable, Rows};
use crate::session::Session;
use crate::solver::{Column, Solver, is_for_pixels_alone, solve_each};
use crate::spelling::{Keywords, OptionError, Worded, exception, worded};

/// The state of one `find_many`, which lasts over all of its chunks.
#[pyclass(module = "inrect._native")]
pub struct Batch {
    session: Py<Session>,
    threads: Option<usize>,
    /// The CRS of the GeoSeries, the table or the file that holds the regions.
    stated_crs: Crs,
    /// The CRS that the first region states, as pyproj names it.
    first_crs: Option<String>,
    series: Series,
    table: ResultTable,
}

/// What holds the regions, and may state their CRS.
#[derive(FromPyObject)]
enum Holder<'py> {
    /// A GeoSeries, which is given by the definition of its CRS.
    Defined(String),
    Arrow(PyRef<'py, ArrowTable>),
    File(PyRef<'py, LayerFile>),
}

/// Whether the regions were measured on the ground, the unit, the first region's CRS, and warnings.
type Summary = (bool, Option<String>, Option<String>, Vec<Worded>);

#[pymethods]
impl Batch {
    /// Starts a search. Options may name the `columns`, and each row of results has the `fields`.
    #[new]
    fn new(
        session: Py<Session>,
        holder: Option<Holder>,
        threads: Option<usize>,
        columns: Vec<String>,
        fields: Vec<String>,
    ) -> PyResult<Self> {
        let engine = &session.get().engine;
        let columns = Vec::from_iter(columns.iter().map(String::as_str));
        engine
            .request()
            .check_columns(&columns)
            .map_err(exception)?;
        let field_named =
            |name: &String| Field::named(name).ok_or_else(|| PyKeyError::new_err(name.clone()));
        let fields = fields.iter().map(field_named).collect::<PyResult<_>>()?;
        let table = ResultTable::new(fields, engine.request().needs_attributes());
        let crs = match &holder {
            None => None,
            Some(Holder::Defined(definition)) => Some(Crs::from_name(definition)),
            Some(Holder::Arrow(table)) => table.stated_crs(),
            Some(Holder::File(file)) => Some(file.coordinates.crs.clone()),
        };
        let mut series = Series::new(engine, crs.clone()).map_err(exception)?;
        // A drawing has a unit in the place of a CRS.
        if let Some(Holder::File(file)) = &holder
            && (file.coordinates.unit.is_some() || file.coordinates.metres_per_unit.is_some())
        {
            series.measure = engine.measure(&file.coordinates).map_err(exception)?;
        }
        Ok(Self {
            session,
            threads,
            stated_crs: crs.unwrap_or_default(),
            first_crs: None,
            series,
            table,
        })
    }

    /// Fails if an option's column of points has another CRS than the regions.
    fn check_crs(&self, option: &str, theirs: &str) -> PyResult<()> {
        check_same_crs(&Crs::from_name(theirs), &self.stated_crs)
            .map_err(|error| OptionError::new_err(error.within(option).worded(&Keywords)))
    }

    /// Solves a chunk. Region i is `others[i]` if there is one, and else the ring of `points` that
    /// ends at `ends[i]`.
    fn solve<'py>(
        &mut self,
        py: Python<'py>,
        points: PyReadonlyArray2<f64>,
        ends: PyReadonlyArray1<i64>,
        others: HashMap<usize, Given<'py>>,
        attributes: HashMap<String, Column>,
    ) -> PyResult<Rows<'py>> {
        let views = views_of(points.as_slice()?.as_chunks().0, ends.as_slice()?, &others)?;
        self.settle_crs(views.iter().copied()).map_err(exception)?;
        let solver = Solver::new(self.session.get(), &self.series);
        let outcomes = solver.in_pool(py, self.threads, || {
            solve_each(&views, |index, &view| {
                solver.solve(view, &|name| attributes.get(name)?.get(index))
            })
        })?;
        self.table.extend(outcomes).map_err(exception)?;
        Ok(self.table.take(py))
    }

    /// Solves all rows of an Arrow table. `given` has attributes for them beside the table's own.
    fn solve_arrow<'py>(
        &mut self,
        py: Python<'py>,
        source: &mut ArrowTable,
        given: HashMap<String, Column>,
    ) -> PyResult<Rows<'py>> {
        let engine = &self.session.get().engine;
        engine.check_for_polygons().map_err(exception)?;
        loop {
            py.check_signals()?;
            let slices = py.detach(|| source.next_slices()).map_err(exception)?;
            if slices.is_empty() {
                return Ok(self.table.take(py));
            }
            let mut rows = Vec::new();
            for slice in &slices {
                rows.extend((0..slice.geometries.len()).map(|row| (slice, row)));
            }
            let views = rows
                .iter()
                .flat_map(|&(slice, row)| slice.geometries.view(row));
            self.settle_crs(views.map(View::Geometry))
                .map_err(exception)?;
            let (solver, done) = (
                Solver::new(self.session.get(), &self.series),
                self.table.count,
            );
            let outcomes = solver.in_pool(py, self.threads, || {
                solve_each(&rows, |index, &(slice, row)| {
                    let attribute = |name: &str| match given.get(name) {
                        Some(column) => column.get(done + index),
                        None => slice.attribute(name, row),
                    };
                    solver.solve(View::Geometry(slice.geometries.view(row)?), &attribute)
                })
            })?;
            self.table.extend(outcomes).map_err(exception)?;
        }
    }

    /// Solves all features of a file. `given` has attributes for them beside the file's own.
    fn solve_file<'py>(
        &mut self,
        py: Python<'py>,
        source: &mut LayerFile,
        given: HashMap<String, Column>,
    ) -> PyResult<Rows<'py>> {
        let (solver, table) = (
            Solver::new(self.session.get(), &self.series),
            &mut self.table,
        );
        let engine = &solver.session.engine;
        engine.check_for_polygons().map_err(exception)?;
        let outcome = solver.in_pool(py, self.threads, || {
            solver.solve_file(source, &given, table)
        });
        outcome?.map_err(exception)?;
        Ok(self.table.take(py))
    }

    /// Returns what holds for all regions, once every chunk is solved.
    fn finish(&mut self) -> PyResult<Summary> {
        let engine = &self.session.get().engine;
        if self.table.count == 0 && !is_for_pixels_alone(engine) {
            engine.check_for_polygons().map_err(exception)?;
        }
        let mut warnings = Vec::new();
        for Counted {
            warning,
            count,
            first,
        } in self.table.tally.take()
        {
            warnings.push(worded(&warning.within(format_args!(
                "{count} of the regions, first that at {first}"
            ))));
        }
        warnings.extend(engine.finish().map_err(exception)?.iter().map(worded));
        let measure = &self.series.measure;
        Ok((
            measure.ground.is_some(),
            measure.units.as_deref().map(Into::into),
            // Regions that state no CRS may have been given one by the option `crs`.
            self.first_crs.clone().or_else(|| {
                let is_given = !self.stated_crs.is_stated() && engine.request().crs.is_some();
                name_for_pyproj(&measure.crs).filter(|_| is_given)
            }),
            warnings,
        ))
    }
}

impl Batch {
    /// Gives a batch without a CRS that of its first geometry that is neither bad nor empty.
    fn settle_crs<'a>(&mut self, views: impl Iterator<Item = View<'a>>) -> Result<()> {
        for view in views {
            if self.series.is_settled() {
                break;
            }
            if let View::Geometry(view) = view
                && let Ok((first, coordinates)) = view.decode()
                && first.vertex_count() > 0
            {
                self.first_crs = name_for_pyproj(&coordinates.crs);
                self.series
                    .settle(&self.session.get().engine, &first, &coordinates)?;
            }
        }
        Ok(())
    }
}

/// Returns the regions of a chunk in order. [`Batch::solve`] describes the arguments.
fn views_of<'a>(
    points: &'a [Point],
    ends: &[i64],
    others: &'a HashMap<usize, Given>,
) -> PyResult<Vec<View<'a>>> {
    let (mut views, mut start) = (Vec::with_capacity(ends.len()), 0);
    for (index, &end) in ends.iter().enumerate() {
        views.push(match others.get(&index) {
            Some(other) => other.view()?,
            None => {
                let ring = points.get(start..end as usize).unwrap_or_default();
                View::Geometry(GeometryView::Ring(ring))
            }
        });
        start = end as usize;
    }
    Ok(views)
}
