//! Times the largest box against a search of every range of slices, and the search with outside
//! pixels against building a summed-area table. It also measures the command's memory.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use inrect::Fit;
use inrect::grid::voxels::{self, Cuboid};
use inrect::grid::{self, Allowance, Mask, Options, Rect};
use inrect_benches::masks::Bytes;
use inrect_benches::{duration, peak_memory, table, time, wanted};

/// Tells whether a point of the cube from -1 to 1 is inside.
type Solid<'a> = &'a dyn Fn([f64; 3]) -> bool;

/// Returns the exit status, because the benchmark runs itself as the command. That gives each run a
/// process, and so a peak of memory, of its own.
fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("crop") {
        let status = inrect_cli::run(std::env::args_os());
        eprint!("{}", peak_memory());
        return status.into();
    }
    outside_pixels();
    boxes();
    pipes();
    ExitCode::SUCCESS
}

/// Returns smooth noise from 0 to 1, with detail at several scales. The coarsest has cells of 1.
fn fractal(point: [f64; 3], octaves: u32) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for octave in 0..octaves {
        let scaled = point.map(|at| at * f64::from(1 << octave));
        let weight = 0.55f64.powi(octave as i32);
        for corner in 0..8 {
            let (mut seed, mut share) = (u64::from(octave), weight);
            for (axis, at) in scaled.into_iter().enumerate() {
                let side = corner >> axis & 1;
                seed = seed * 4099 + at as u64 + side;
                share *= if side == 1 {
                    at.fract()
                } else {
                    1.0 - at.fract()
                };
            }
            if share > 0.0 {
                sum += share * fastrand::Rng::with_seed(seed).f64();
            }
        }
        weights += weight;
    }
    sum / weights
}

/// Returns a sky in which the values of [`fractal`] above `level` are cloud.
fn clouds(side: usize, level: f64) -> Bytes {
    let scale = 8.0 / side as f64;
    Bytes::new(side, side, |x, y| {
        fractal([x as f64 * scale, y as f64 * scale, 0.0], 6) < level
    })
}

/// Returns a rotated scene in a collar of no data, with one bad pixel in a thousand.
fn collar(side: usize) -> Bytes {
    let (mut random, (sin, cos)) = (fastrand::Rng::with_seed(1), 0.2f64.sin_cos());
    Bytes::new(side, side, |x, y| {
        let [x, y] = [x, y].map(|at| at as f64 / side as f64 - 0.5);
        (x * cos + y * sin).abs().max((y * cos - x * sin).abs()) < 0.42 && random.f64() < 0.999
    })
}

/// Returns the number of inside pixels above and left of each corner, row by row.
fn summed_area_table(mask: &Bytes) -> Vec<u32> {
    let stride = mask.width + 1;
    let mut sums = vec![0; stride * (mask.height + 1)];
    for (y, row) in mask.bytes.chunks_exact(mask.width).enumerate() {
        let (above, below) = sums[y * stride + 1..].split_at_mut(stride);
        let mut left = 0;
        for ((sum, above), &byte) in below.iter_mut().zip(&*above).zip(row) {
            left += u32::from(byte);
            *sum = above + left;
        }
    }
    sums
}

fn outside_pixels() {
    let plain = Options::new;
    let video = || {
        plain()
            .fit(Fit::new().aspect("16:9".parse().unwrap()))
            .multiple_of(2)
    };
    let cases: [(&str, &dyn Fn() -> Bytes, Options); 8] = [
        ("light clouds, 2000²", &|| clouds(2000, 0.68), plain()),
        ("clouds, 2000²", &|| clouds(2000, 0.62), plain()),
        ("heavy clouds, 2000²", &|| clouds(2000, 0.52), plain()),
        (
            "clouds, 2000², 16:9 and even",
            &|| clouds(2000, 0.62),
            video(),
        ),
        ("a collar with specks, 2000²", &|| collar(2000), plain()),
        ("a collar with specks, 11000²", &|| collar(11000), plain()),
        (
            "2% noise, 2000²",
            &|| Bytes::noise(2000, 2000, 0.98),
            plain(),
        ),
        (
            "1.1% noise, 2000²",
            &|| Bytes::noise(2000, 2000, 0.989),
            plain(),
        ),
    ];
    table(&[
        "at most 1% outside",
        "inrect",
        "× a summed-area table",
        "× the area with none",
        "bound ÷ area",
    ]);
    for (name, make, options) in cases.into_iter().filter(|(name, ..)| wanted(name)) {
        let (bytes, allowance) = (make(), Allowance::percent(1.0).unwrap());
        let (baseline, sums) = time(|| summed_area_table(&bytes));
        let (seconds, found) =
            time(|| grid::solve_allowing(&bytes.pack(), &options, allowance).unwrap());
        let rect @ Rect {
            x,
            y,
            width,
            height,
        } = found.rects[0];
        let at = |x, y| u64::from(sums[y * (bytes.width + 1) + x]);
        let inside = at(x + width, y + height) + at(x, y) - at(x + width, y) - at(x, y + height);
        assert_eq!(found.outside[0], rect.area() - inside);
        assert!(100 * found.outside[0] <= rect.area());
        let perfect = grid::solve(&bytes.pack(), &options).unwrap()[0][0];
        assert!(rect.area() >= perfect.area());
        println!(
            "| {name} | {} | {:.2} | {:.1} | {:.2} |",
            duration(seconds),
            seconds / baseline,
            rect.area() as f64 / perfect.area() as f64,
            found.upper_bound as f64 / rect.area() as f64,
        );
    }
}

/// Searches the AND of every range of slices. A range grows until nothing is left of it.
fn all_ranges(slices: &[Mask]) -> u64 {
    let mut best = 0;
    for first in 0..slices.len() {
        let mut common = slices[first].clone();
        for (depth, slice) in (1..).zip(&slices[first..]) {
            common.intersect(slice).unwrap();
            let Some(rect) = grid::largest(&common) else {
                break;
            };
            best = best.max(rect.area() * depth);
        }
    }
    best
}

fn boxes() {
    let ball = |[x, y, z]: [f64; 3]| x * x + y * y + z * z < 0.9;
    let organ = |point: [f64; 3]| {
        ball(point.map(|at| at * 2.2 * fractal(point.map(|at| 2.0 * at + 2.0), 3)))
    };
    let pores = |point: [f64; 3]| fractal(point.map(|at| 4.0 * at + 4.0), 3) < 0.72;
    let drift = |[x, y, z]: [f64; 3]| {
        let (sin, cos) = (0.3 * z).sin_cos();
        (x * cos + y * sin + 0.1 * (9.0 * z).sin())
            .abs()
            .max((y * cos - x * sin).abs())
            < 0.75
    };
    let cases: [(&str, Solid); 4] = [
        ("a ball", &ball),
        ("an organ", &organ),
        ("pores", &pores),
        ("a registered stack", &drift),
    ];
    table(&["a box in 256×256×200", "inrect", "all ranges ÷ inrect"]);
    for (name, is_inside) in cases.into_iter().filter(|(name, _)| wanted(name)) {
        let centred = |at: usize, side: f64| 2.0 * at as f64 / side - 1.0;
        let slice = |z| {
            Mask::from_fn(256, 256, |x, y| {
                is_inside([centred(x, 256.0), centred(y, 256.0), centred(z, 200.0)])
            })
        };
        let slices = Vec::from_iter((0..200).map(slice));
        let (baseline, volume) = time(|| all_ranges(&slices));
        let (seconds, found) = time(|| {
            voxels::find(&slices, &voxels::Options::new())
                .unwrap()
                .unwrap()
        });
        let Cuboid {
            x,
            y,
            z,
            width,
            height,
            depth,
        } = found;
        let rect = Rect {
            x,
            y,
            width,
            height,
        };
        assert_eq!(found.volume(), volume);
        assert!(
            slices[z..z + depth]
                .iter()
                .all(|slice| slice.count_in(rect) == rect.area())
        );
        println!(
            "| {name} | {} | {:.0} |",
            duration(seconds),
            baseline / seconds
        );
    }
}

/// Pipes frames to `crop --dry-run`, prints a row for the run, and returns its result.
fn crop_from_pipe(
    name: &str,
    frames: &[Bytes],
    count: usize,
    options: &[&str],
) -> serde_json::Value {
    let encode = |frame: &Bytes| {
        let header = format!("P5 {} {} 255\n", frame.width, frame.height);
        Vec::from_iter(
            header
                .bytes()
                .chain(frame.bytes.iter().map(|inside| 200 * inside)),
        )
    };
    let (files, start) = (Vec::from_iter(frames.iter().map(encode)), Instant::now());
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["crop", "-", "--dry-run", "--json", "--threads", "1"])
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    for file in files.iter().cycle().take(count) {
        pipe.write_all(file).unwrap();
    }
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    let (time, memory) = (
        start.elapsed().as_secs_f64(),
        String::from_utf8_lossy(&output.stderr),
    );
    println!("| {name} | {} | {memory} |", duration(time));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn pipes() {
    table(&["`crop - --dry-run`", "time", "peak memory"]);
    let shifted = |shift| Bytes::new(640, 480, |x, y| x >= shift && y < 470 + shift);
    let frames = Vec::from_iter((0..10).map(shifted));
    for (name, count) in [
        ("200 frames of 640×480", 200),
        ("2,000 frames of 640×480", 2000),
    ] {
        if wanted(name) {
            assert_eq!(crop_from_pipe(name, &frames, count, &[])["area"], 631 * 470);
        }
    }
    let name = "a scene of 11000² with `--max-outside 1%`";
    if wanted(name) {
        let options = ["--max-outside", "1%", "--keep-holes"];
        let found = crop_from_pipe(name, &[collar(11000)], 1, &options);
        assert_eq!(found["area"], found["upper_bound"]);
    }
}
