/// The type of one band of one pixel, in the machine's byte order. Depths under 8 bits take a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
}

impl Sample {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// The values that a file gives to samples without data.
#[derive(Clone, Debug)]
pub enum NoData {
    /// One for all colour bands. A float need only be nearly equal to it.
    Shared(f64),
    /// One for each band that has a say, to be met exactly.
    PerBand(Vec<Option<f64>>),
}

impl std::fmt::Display for NoData {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let values = match self {
            Self::Shared(value) => vec![value],
            Self::PerBand(values) => values.iter().flatten().collect(),
        };
        write!(out, "nodata")?;
        values.iter().try_for_each(|value| write!(out, " {}", format!("{value:?}").trim_end_matches(".0")))
    }
}

/// What a decoder's pixels mean. The bands of a pixel are side by side.
#[derive(Clone, Debug)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub sample: Sample,
    /// All bands, alpha included.
    pub bands: usize,
    /// Which band is alpha.
    pub alpha: Option<usize>,
    /// The value of white.
    pub white: f64,
    /// For indices in the first band: the red, green, blue and alpha of each.
    pub palette: Option<Vec<[u8; 4]>>,
    /// One value for each colour band: a pixel that has them all is transparent.
    pub transparent_colour: Option<Vec<f64>>,
    /// NaN means no data too, with or without this.
    pub nodata: Option<NoData>,
    /// Whether the file has a mask of its own, which the decoder gives to `Band::put_mask`.
    pub has_mask: bool,
    /// The fuzz to use if none was asked for.
    pub default_fuzz: f64,
}

impl Layout {
    /// Colour bands alone, whose white is the greatest value that `bits` can hold, or 1 for floats.
    pub fn new(width: usize, height: usize, sample: Sample, bands: usize, bits: u32) -> Self {
        let is_signed = matches!(sample, Sample::I8 | Sample::I16 | Sample::I32 | Sample::I64);
        let white = if sample.is_float() { 1.0 } else { 2f64.powi(bits as i32 - i32::from(is_signed)) - 1.0 };
        Self {
            width,
            height,
            sample,
            bands,
            alpha: None,
            white,
            palette: None,
            transparent_colour: None,
            nodata: None,
            has_mask: false,
            default_fuzz: 0.0,
        }
    }

    pub fn colour_bands(&self) -> impl Iterator<Item = usize> + use<> {
        let alpha = self.alpha;
        (0..self.bands).filter(move |&band| Some(band) != alpha)
    }

    pub fn has_transparency(&self) -> bool {
        let has_clear_entry = self.palette.iter().flatten().any(|entry| entry[3] < 255);
        has_clear_entry || self.alpha.is_some() || self.transparent_colour.is_some()
    }

    pub fn pixel_bytes(&self) -> usize {
        self.bands * self.sample.bytes()
    }
}
