//! Times the command from GeoParquet to GeoParquet, at a fixed angle and on one thread. The
//! baseline is the solver alone, on the same polygons in memory.

use std::fs::File;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use inrect::polygon::{self, Options, Region};
use inrect_benches::shapes::Rings;
use inrect_benches::{duration, peak_memory, table, time, wanted};
use inrect_data::Limits;
use inrect_io::vector::{self, ReadOptions};
use inrect_io::{Format, Source};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

const SCHEMA: &str = "message footprints {
    optional int64 number; optional binary use (UTF8); optional double height;
    optional binary geometry;
}";

const GEO: &str = r#"{"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry":
    {"encoding": "WKB", "geometry_types": [],
    "crs": {"id": {"authority": "EPSG", "code": 25832}}}}}"#;

/// Returns the exit status, because the benchmark runs itself as the command. That gives each run a
/// process, and so a peak of memory, of its own.
fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("find") {
        let status = inrect_cli::run(std::env::args_os());
        print!("{}", peak_memory());
        return status.into();
    }
    table(&["footprints", "command", "solver", "ratio", "peak memory"]);
    for (name, count) in [("100,000", 100_000), ("1,000,000", 1_000_000)] {
        if !wanted(name) {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["in.parquet", "out.parquet"].map(|name| folder.path().join(name));
        let footprints = footprints(count);
        write(&input, &footprints);
        let options = Options::new();
        let solve = |rings: &Rings| {
            let region = Region::new([rings]).unwrap();
            polygon::find(&region, &options).unwrap().area()
        };
        let (solver, areas) = time(|| Vec::from_iter(footprints.iter().map(solve)));
        let (command, run) = time(|| {
            Command::new(std::env::current_exe().unwrap())
                .args(["find", "-q", "--threads", "1", "--overwrite", "-o"])
                .args([&output, &input])
                .output()
                .unwrap()
        });
        assert!(
            run.status.success() && areas_in(&output) == areas,
            "{run:?}"
        );
        println!(
            "| {name} | {} | {} | {:.2} | {} |",
            duration(command),
            duration(solver),
            command / solver,
            String::from_utf8_lossy(&run.stdout)
        );
    }
    ExitCode::SUCCESS
}

/// Returns houses at random angles. Each is a rectangle with a notch at up to four of its corners.
fn footprints(count: usize) -> Vec<Rings> {
    let mut random = fastrand::Rng::with_seed(1);
    let house = |index: usize| {
        let [width, depth] = [(); 2].map(|()| 4.0 + 6.0 * random.f64());
        let mut ring = Vec::new();
        for [x, y] in [
            [width, depth],
            [-width, depth],
            [-width, -depth],
            [width, -depth],
        ] {
            if random.u8(..3) > 0 {
                ring.push([x, y]);
                continue;
            }
            let [inner_x, inner_y] = [x, y].map(|side| side * (0.2 + 0.6 * random.f64()));
            let mut notch = [[x, inner_y], [inner_x, inner_y], [inner_x, y]];
            if x * y < 0.0 {
                notch.reverse();
            }
            ring.extend(notch);
        }
        ring.push(ring[0]);
        let (sin, cos) = (random.f64() * std::f64::consts::TAU).sin_cos();
        let [east, north] = [index % 1000, index / 1000].map(|place| 30.0 * place as f64);
        let placed = |[x, y]: [f64; 2]| {
            [
                5e5 + east + x * cos - y * sin,
                56e5 + north + x * sin + y * cos,
            ]
        };
        vec![ring.into_iter().map(placed).collect()]
    };
    (0..count).map(house).collect()
}

/// Writes the footprints with three attributes, in one row group as GeoPandas does.
fn write(path: &Path, footprints: &[Rings]) {
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(vec![KeyValue::new("geo".into(), GEO.to_owned())]));
    let schema = Arc::new(parse_message_type(SCHEMA).unwrap());
    let file = File::create(path).unwrap();
    let mut file = SerializedFileWriter::new(file, schema, properties.build().into()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let rows = || 0..footprints.len();
    let uses = ["house", "garage", "shop"];
    write_column::<Int64Type>(&mut group, rows().map(|row| row as i64));
    write_column::<ByteArrayType>(&mut group, rows().map(|row| uses[row % 3].into()));
    write_column::<DoubleType>(&mut group, rows().map(|row| 3.0 + (row % 97) as f64 / 10.0));
    write_column::<ByteArrayType>(&mut group, footprints.iter().map(|rings| wkb(&rings[0])));
    group.close().unwrap();
    file.close().unwrap();
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<File>,
    values: impl Iterator<Item = T::T>,
) {
    let (mut column, values) = (
        group.next_column().unwrap().unwrap(),
        Vec::from_iter(values),
    );
    let levels = vec![1; values.len()];
    column
        .typed::<T>()
        .write_batch(&values, Some(&levels), None)
        .unwrap();
    column.close().unwrap();
}

fn wkb(ring: &[[f64; 2]]) -> ByteArray {
    let mut bytes = vec![1];
    bytes.extend(
        [3, 1, ring.len() as u32]
            .map(u32::to_le_bytes)
            .as_flattened(),
    );
    bytes.extend(
        ring.as_flattened()
            .iter()
            .flat_map(|part| part.to_le_bytes()),
    );
    bytes.into()
}

fn areas_in(path: &Path) -> Vec<f64> {
    let options = ReadOptions {
        attributes: true,
        ..ReadOptions::new(Limits::DEFAULT)
    };
    let layer = vector::open(&Source::new(path).unwrap(), Format::GeoParquet, options).unwrap();
    let features = layer.features.map(|raw| raw.unwrap().decode());
    features
        .map(|one| one.attributes["rect_area"].as_f64().unwrap())
        .collect()
}
