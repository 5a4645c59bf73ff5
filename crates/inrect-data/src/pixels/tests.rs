//! Tests of the rule for pixels, on images of a few pixels.

use inrect::grid::Mask;

use super::*;
use crate::Limits;
use crate::diagnostic::Names;

fn options(rule: &PixelRule) -> ReadOptions<'_> {
    ReadOptions {
        rule,
        limits: Limits::DEFAULT,
        progress: &|_, _| (),
    }
}

/// Classifies an image, and panics if the rule does not apply to it.
pub(super) fn classified(layout: &PixelLayout, pixels: &[u8], rule: &PixelRule) -> ClassifiedImage {
    classify(layout, pixels, options(rule)).unwrap()
}

/// Returns the pixels of a mask row by row, as `#` for inside and `.` for outside.
fn drawn(mask: &Mask) -> String {
    let pixels = (0..mask.height()).flat_map(|y| (0..mask.width()).map(move |x| mask.get(x, y)));
    pixels
        .map(|is_inside| if is_inside { '#' } else { '.' })
        .collect()
}

fn inside(layout: &PixelLayout, pixels: &[u8], rule: PixelRule) -> String {
    drawn(&classified(layout, pixels, &rule).mask)
}

/// Returns the layout of one row of 8-bit pixels.
fn row(width: usize, bands: usize) -> PixelLayout {
    PixelLayout::new(width, 1, Sample::U8, bands, 8)
}

fn grey_and_alpha(width: usize, height: usize) -> PixelLayout {
    PixelLayout {
        alpha: Some(1),
        height,
        ..row(width, 2)
    }
}

fn plain() -> PixelRule {
    PixelRule::default()
}

fn with_background(text: &str) -> PixelRule {
    PixelRule {
        background: Some(text.parse().unwrap()),
        ..plain()
    }
}

#[test]
fn black_is_outside_if_nothing_is_declared() {
    let pixels = [0, 0, 0, 0, 0, 1, 255, 255, 255];
    let image = classified(&row(3, 3), &pixels, &plain());
    assert_eq!(
        (&*drawn(&image.mask), &*image.rule),
        (".##", "black is outside")
    );
    assert_eq!(
        inside(
            &row(3, 3),
            &pixels,
            PixelRule {
                invert: true,
                ..plain()
            }
        ),
        "#.."
    );
}

#[test]
fn a_jpeg_has_a_fuzz_unless_the_user_sets_one() {
    let layout = PixelLayout {
        compression: Compression::Jpeg,
        ..row(3, 1)
    };
    assert_eq!(inside(&layout, &[0, 8, 9], plain()), "..#");
    assert_eq!(
        inside(
            &layout,
            &[0, 8, 9],
            PixelRule {
                fuzz: Some(0.0),
                ..plain()
            }
        ),
        ".##"
    );
}

#[test]
fn alpha_replaces_black_only_if_some_pixel_is_transparent() {
    let layout = grey_and_alpha(3, 1);
    assert_eq!(inside(&layout, &[0, 255, 9, 255, 9, 1], plain()), ".##");
    let pixels = [0, 255, 9, 100, 9, 0];
    assert_eq!(inside(&layout, &pixels, plain()), "##.");
    assert_eq!(inside(&layout, &pixels, with_background("black")), ".#.");
    assert_eq!(
        inside(
            &layout,
            &pixels,
            PixelRule {
                min_alpha: Some(101.0),
                ..plain()
            }
        ),
        "#.."
    );
}

#[test]
fn a_guess_is_withdrawn_whatever_the_order_of_the_rows() {
    // Every row starts with opaque black. Only the last pixel of the middle row is transparent.
    let rows = [[0, 255, 9, 255], [0, 255, 9, 0], [0, 255, 9, 255]];
    for order in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        let mut builder = MaskBuilder::new(grey_and_alpha(2, 3), options(&plain())).unwrap();
        let mut groups = builder.row_groups(1);
        for y in order {
            groups[y].put(0, 0, &rows[y][..2]).unwrap();
            groups[y].put(1, 0, &rows[y][2..]).unwrap();
        }
        assert_eq!(drawn(&builder.finish().unwrap().mask), "###.##");
    }
}

#[test]
fn a_row_may_be_split_at_any_column() {
    let pixels: Vec<u8> = (0..150).map(|x| x % 7).collect();
    let expected = Mask::from_fn(150, 1, |x, _| x % 7 != 0);
    for split in 1..150 {
        let mut builder = MaskBuilder::new(row(150, 1), options(&plain())).unwrap();
        let mut rows = builder.whole();
        rows.put(0, 0, &pixels[..split]).unwrap();
        rows.put(split, 0, &pixels[split..]).unwrap();
        assert_eq!(builder.finish().unwrap().mask, expected, "{split}");
    }
}

#[test]
fn nodata_must_be_in_every_band_unless_all_bands_are_required() {
    let layout = PixelLayout {
        nodata: Some(NoData::Shared(7.0)),
        ..row(3, 2)
    };
    let pixels = [7, 7, 7, 1, 0, 0];
    assert_eq!(inside(&layout, &pixels, plain()), ".##");
    assert_eq!(
        inside(
            &layout,
            &pixels,
            PixelRule {
                all_bands: true,
                ..plain()
            }
        ),
        "..#"
    );
}

#[test]
fn floats_match_nan_and_a_nodata_value_that_was_rounded() {
    let mut layout = PixelLayout::new(4, 1, Sample::F32, 1, 32);
    let pixels = [f32::NAN, f32::MIN, 0.0, 1.0];
    assert_eq!(
        inside(&layout, bytemuck::cast_slice(&pixels), plain()),
        ".###"
    );
    layout.nodata = Some(NoData::Shared(-3.40282e38));
    assert_eq!(
        inside(&layout, bytemuck::cast_slice(&pixels), plain()),
        "..##"
    );
}

#[test]
fn a_palette_applies_to_colours_but_not_to_flags() {
    let palette = Some(vec![[255; 4], [0, 0, 0, 255], [9, 9, 9, 255]]);
    let layout = PixelLayout {
        palette,
        ..row(3, 1)
    };
    let of_kind = |meaning| inside(&layout, &[0, 1, 2], PixelRule { meaning, ..plain() });
    assert_eq!(of_kind(ValueKind::Colours), "#.#");
    assert_eq!(of_kind(ValueKind::Flags), ".##");
    assert_eq!(of_kind(ValueKind::Valid(vec![[0.0, 1.0]])), "##.");
}

#[test]
fn a_hex_colour_scales_with_the_depth_and_a_number_does_not() {
    let layout = PixelLayout::new(2, 1, Sample::U16, 1, 16);
    let pixels: &[u8] = bytemuck::cast_slice(&[0x8080u16, 128]);
    assert_eq!(inside(&layout, pixels, with_background("#808080")), ".#");
    assert_eq!(inside(&layout, pixels, with_background("128")), "#.");
}

#[test]
fn a_crop_drops_soft_edges_but_keeps_translucent_content() {
    let pixels = [9, 0, 9, 50, 9, 200, 9, 255, 9, 50, 9, 255];
    let rule = PixelRule {
        is_crop: true,
        ..plain()
    };
    assert_eq!(inside(&grey_and_alpha(6, 1), &pixels, rule), "...###");
}

#[test]
fn an_option_that_cannot_apply_is_an_error_that_names_it() {
    for (name, rule) in [
        (
            "min_alpha",
            PixelRule {
                min_alpha: Some(1.0),
                ..plain()
            },
        ),
        (
            "all_bands",
            PixelRule {
                all_bands: true,
                ..plain()
            },
        ),
        (
            "each_label",
            PixelRule {
                meaning: ValueKind::Labels,
                ..plain()
            },
        ),
        ("background", with_background("#FF0000")),
    ] {
        let error = classify(&row(1, 2), &[1, 1], options(&rule)).unwrap_err();
        assert_eq!(error.kind, crate::Kind::Option(name));
    }
    for text in ["#12345", "#+12345", "nan", "red", ""] {
        assert!(text.parse::<Background>().is_err(), "{text}");
    }
}

#[test]
fn too_few_pixels_are_an_error_that_names_the_row() {
    let error = classify(&grey_and_alpha(1, 2), &[9, 9], options(&plain())).unwrap_err();
    assert_eq!(error.worded(&Names), "row 1 of 2: the file is cut off");
}
