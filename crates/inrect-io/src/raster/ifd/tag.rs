//! The numbers of the tags, from TIFF 6.0, GeoTIFF 1.1, EXIF and GDAL.

pub const SUBFILE_TYPE: u16 = 254;
pub const OLD_SUBFILE_TYPE: u16 = 255;
pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS_PER_SAMPLE: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
pub const FILL_ORDER: u16 = 266;
pub const DESCRIPTION: u16 = 270;
pub const STRIP_OFFSETS: u16 = 273;
pub const ORIENTATION: u16 = 274;
pub const SAMPLES_PER_PIXEL: u16 = 277;
pub const ROWS_PER_STRIP: u16 = 278;
pub const STRIP_BYTE_COUNTS: u16 = 279;
pub const X_RESOLUTION: u16 = 282;
pub const Y_RESOLUTION: u16 = 283;
pub const PLANAR_CONFIGURATION: u16 = 284;
pub const X_POSITION: u16 = 286;
pub const Y_POSITION: u16 = 287;
pub const GROUP_3_OPTIONS: u16 = 292;
pub const RESOLUTION_UNIT: u16 = 296;
pub const PREDICTOR: u16 = 317;
pub const COLOUR_MAP: u16 = 320;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_BYTE_COUNTS: u16 = 325;
pub const SUB_IMAGES: u16 = 330;
pub const INK_SET: u16 = 332;
pub const EXTRA_SAMPLES: u16 = 338;
pub const SAMPLE_FORMAT: u16 = 339;
pub const JPEG_TABLES: u16 = 347;
pub const YCBCR_COEFFICIENTS: u16 = 529;
pub const YCBCR_SUBSAMPLING: u16 = 530;
pub const REFERENCE_BLACK_WHITE: u16 = 532;
pub const XMP: u16 = 700;
pub const DEPTH: u16 = 32997;
pub const PIXEL_SCALE: u16 = 33550;
/// MetaMorph's tag UIC2, which has one value for each plane of a stack.
pub const METAMORPH_PLANES: u16 = 33629;
pub const IPTC: u16 = 33723;
pub const TIEPOINTS: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const PHOTOSHOP: u16 = 34377;
pub const EXIF: u16 = 34665;
pub const ICC_PROFILE: u16 = 34675;
pub const GEO_KEYS: u16 = 34735;
pub const GEO_DOUBLES: u16 = 34736;
pub const GEO_TEXT: u16 = 34737;
pub const GPS: u16 = 34853;
pub const SUBJECT_AREA: u16 = 37396;
pub const MAKER_NOTE: u16 = 37500;
pub const EXIF_WIDTH: u16 = 40962;
pub const EXIF_HEIGHT: u16 = 40963;
pub const INTEROPERABILITY: u16 = 40965;
pub const SUBJECT_LOCATION: u16 = 41492;
pub const GDAL_METADATA: u16 = 42112;
pub const GDAL_NODATA: u16 = 42113;
pub const LERC_PARAMETERS: u16 = 50674;
pub const IMAGEJ_LENGTHS: u16 = 50838;
pub const IMAGEJ_DATA: u16 = 50839;
pub const RPC: u16 = 50844;
pub const MICRO_MANAGER: u16 = 51123;

/// The tags that state the width. The last belongs to the interoperability directory.
pub const OF_WIDTH: [u16; 3] = [WIDTH, EXIF_WIDTH, 4097];
/// The tags that state the height. The last belongs to the interoperability directory.
pub const OF_HEIGHT: [u16; 3] = [HEIGHT, EXIF_HEIGHT, 4098];
/// The tags in which Windows keeps text as UTF-16.
pub const OF_WINDOWS: std::ops::RangeInclusive<u16> = 40091..=40095;
/// MetaMorph's tags UIC1 to UIC4.
pub const OF_METAMORPH: std::ops::RangeInclusive<u16> = 33628..=33631;

/// The tags that say what the samples mean.
pub const OF_PIXELS: [u16; 10] = [
    BITS_PER_SAMPLE,
    PHOTOMETRIC,
    ORIENTATION,
    SAMPLES_PER_PIXEL,
    PLANAR_CONFIGURATION,
    COLOUR_MAP,
    INK_SET,
    EXTRA_SAMPLES,
    SAMPLE_FORMAT,
    GDAL_NODATA,
];
/// The tags that say where the pixels lie, on a page or on a map.
pub const OF_PLACE: [u16; 6] = [
    X_POSITION,
    Y_POSITION,
    PIXEL_SCALE,
    TIEPOINTS,
    TRANSFORMATION,
    RPC,
];

/// The bits of `SUBFILE_TYPE`.
pub mod subfile {
    pub const OVERVIEW: u64 = 1;
    pub const MASK: u64 = 4;
}

/// The values of `PHOTOMETRIC`.
pub mod photometric {
    pub const WHITE_IS_ZERO: u64 = 0;
    pub const BLACK_IS_ZERO: u64 = 1;
    pub const RGB: u64 = 2;
    pub const PALETTE: u64 = 3;
    pub const MASK: u64 = 4;
    pub const CMYK: u64 = 5;
    pub const YCBCR: u64 = 6;
}
