//! The flags that choose the rectangle. Their values stay text, since one may name an attribute.

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Which rectangle")]
pub struct RectangleFlags {
    /// Find a square, as --aspect 1 does
    #[arg(long, conflicts_with = "aspect")]
    square: bool,
    /// Width ÷ height: 16:9, 1.5, or a range such as 1:2..2:1
    #[arg(long, value_name = "RATIO", allow_hyphen_values = true)]
    aspect: Option<String>,
    /// The rectangle is at least this wide and this high
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    min_size: Option<String>,
    /// The rectangle is at most this wide and this high
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    max_size: Option<String>,
    /// Find a place for a rectangle of exactly this size
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    size: Option<String>,
    /// The rectangle covers this point or pixel
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    contains: Option<String>,
    /// The rectangle, grown by M on every side, still fits
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    margin: Option<String>,
    /// Of all places for the winning size and angle, take the nearest to X,Y or to the centroid
    #[arg(long, value_name = "X,Y|centroid", allow_hyphen_values = true)]
    near: Option<String>,
    /// Of all places for the winning size and angle, take the one that allows the widest margin
    #[arg(long)]
    roomiest: bool,
    /// An upright rectangle of pixels may hold N outside pixels, or P% of its own area
    #[arg(long, value_name = "N|P%", allow_hyphen_values = true)]
    max_outside: Option<String>,
    /// The width and the height of an upright rectangle are multiples of N pixels
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    multiple_of: Option<String>,
    /// List every upright rectangle of pixels that has the winning area
    #[arg(long)]
    ties: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Which rectangle")]
pub struct SearchFlags {
    /// Direction of the width side in degrees, from +x towards +y: DEG, a list 0,90, a range
    /// LO..HI, any, edges or longest-edge [default: 0]
    #[arg(long, allow_hyphen_values = true)]
    angle: Option<String>,
    /// For a range of angles, and --roomiest: stop once the best is proven within this fraction of
    /// the optimum [default: 0.001]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    tolerance: Option<String>,
    /// For a range of angles, edges, --near, --roomiest and --max-outside: multiply the cap on work
    /// by N [default: 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    effort: Option<String>,
    /// Up to N rectangles that do not overlap, each the largest in what is left
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    count: Option<String>,
    /// One result for each connected part
    #[arg(long)]
    each_part: bool,
}
