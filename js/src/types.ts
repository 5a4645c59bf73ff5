// Declares the arguments and the results. docs/command.md says more on what each option means.

export type Point = [x: number, y: number];

/** An x and a y. In a region, a third number is the z that `slope: "z"` uses. */
export type Position = readonly number[];

export interface GeoJson {
  readonly type: string;
}

/** A ring, a shell and its holes, GeoJSON, WKT, or the data of an SVG path. */
export type Shape = readonly Position[] | readonly (readonly Position[])[] | GeoJson | string;

/** A mask with one value for each pixel, of which all but 0 are inside, or an image with four bytes as in ImageData. */
export interface Pixels {
  readonly data: ArrayLike<number | boolean>;
  readonly width: number;
  readonly height: number;
  /** The number of frames of a stack, which follow each other in `data`. A pixel is inside if it is in every frame. */
  readonly depth?: number;
}

/** Obstacles or lines, as GeoJSON, WKT, one point, one ring, or a list of those. */
export type Things = Shape | Position | readonly Shape[];

/** A list of regions, or a FeatureCollection. */
export type Collection<Region> =
  readonly Region[] | { readonly type?: string; readonly features: readonly Region[]; readonly crs?: unknown };

/** Options, of which each may be a function of the region. If that returns null or nothing, the option is not given. */
export type PerRegion<Options, Region> = {
  [Name in keyof Options]: Name extends "project" | "onWarning"
    ? Options[Name]
    : Options[Name] | ((region: NonNullable<Region>, index: number) => Options[Name] | null);
};

/** What a d3 projection draws into, and what it takes geometries through. */
export interface ProjectionStream {
  point(x: number, y: number, z?: number): void;
  lineStart(): void;
  lineEnd(): void;
  polygonStart(): void;
  polygonEnd(): void;
  sphere?(): void;
}

export interface StreamingProjection {
  stream(output: ProjectionStream): ProjectionStream;
}

/** A d3 projection, or a function that takes a point to its pixel. */
export type Projection = StreamingProjection | ((point: Point) => Position | null | undefined);

export interface Reporting {
  /** Is called with each warning, such as that a null is not proven. The default is console.warn. */
  onWarning?: (message: string) => void;
}

/** The options that say which pixels of a mask or an image are inside. */
export interface PixelOptions {
  /** A colour that is outside, as transparent pixels are: "auto", "black", "white", "#RRGGBB", [r, g, b] or a level. */
  background?: string | number | readonly number[];
  /** A pixel is outside too if every band is within this of the background. */
  fuzz?: number;
  /** A pixel whose alpha is below this is outside. */
  minAlpha?: number;
  /** Swaps inside and outside. */
  invert?: boolean;
  /** Counts outside pixels as inside unless they are connected to the image's edge. A number limits a hole's pixels. */
  fillHoles?: boolean | number;
  /** Drops specks, and takes each part as its convex hull. */
  convex?: boolean;
  /** Grows the outside by this many pixels. */
  guard?: number;
  /** A second mask of the same size. A pixel is outside too where this has 0. */
  mask?: Pixels;
  /** The values of `mask` that are valid, as numbers or ranges such as "4..6". Any other is outside. */
  valid?: readonly (number | string)[] | string;
}

/** The options that both rectangles and layouts take. */
export interface SharedOptions extends PixelOptions, Reporting {
  /** The width side's angle from +x towards +y, in degrees, or "0,90", "30..60", "any", "edges" or "longest-edge". */
  angle?: number | string;
  /** The true distance to keep from the boundary and the obstacles. */
  clearance?: number;
  /** Geometries that no rectangle may have in its interior. */
  obstacles?: Things;
  /** Obstacles that have a distance of their own, in place of the clearance. With "@name", each has that property's. */
  avoid?: readonly (readonly [obstacles: Things, distance: number | `@${string}`])[];
  /** A property. An obstacle whose layer has it counts only if the region, a feature, has the same value in it. */
  match?: string;
  /** The CRS of the geometries that declare none, such as "EPSG:25832". Nothing is reprojected. */
  crs?: string | number;
  /** Lines or polygons. The width side is parallel to their segment that is nearest to the region's centroid. */
  alignTo?: Things;
  /** Whether x and y are longitude and latitude, and lengths are metres. By default the CRS or the range decides. */
  geographic?: boolean;
  /** Takes a polygon, its obstacles, `contains` and `near` to the pixels of a chart. Lengths and results are pixels. */
  project?: Projection;
  /** Multiplies the cap on work, for a range of angles, `near`, `roomiest` and `maxOutside`. The default is 1. */
  effort?: number;
}

/** The options that give a region, or take it for a roof. Pixels have none of them. */
export interface RegionOptions {
  /** With null for the region, a rectangle of this width and height with a corner at the origin. */
  sheet?: Position;
  /** With null for the region, a circle of this diameter around the origin. */
  disc?: number;
  /** The region is a roof seen from above, with this pitch in degrees, or in the plane of its own z values. */
  slope?: number | "z";
  /** The compass direction that a roof faces, clockwise from +y. Rows and the width side run along the eave. */
  azimuth?: number;
}

export interface FindOptions extends SharedOptions, RegionOptions {
  /** Width ÷ height: a number, "16:9" or "1:2..2:1". */
  aspect?: number | string;
  /** The least width and height. */
  minSize?: Position;
  /** The greatest width and height. */
  maxSize?: Position;
  /** The exact width and height. */
  size?: Position;
  /** A point or a pixel that the rectangle must cover. */
  contains?: Position;
  /** The rectangle, grown by this on every side, still fits. */
  margin?: number;
  /** Of all places for the winning size and angle, takes the one whose centre is nearest to this point. */
  near?: Position | "centroid";
  /** Of all places for the winning size and angle, takes the one that allows the widest margin. */
  roomiest?: boolean;
  /** For a range of angles, how near to the optimum the result is proven to be. The default is 0.001. */
  tolerance?: number;
  /** An upright rectangle of pixels may hold this many outside pixels, or a share of its area such as "1%". */
  maxOutside?: number | `${number}%`;
  /** The width and the height of an upright rectangle are multiples of this many pixels. */
  multipleOf?: number;
  /** Asks for a list of every upright rectangle of pixels that has the winning area. */
  ties?: boolean;
}

export interface BoxOptions extends Pick<PixelOptions, "background" | "fuzz" | "minAlpha" | "invert">, Reporting {
  /** Makes all three sides equal. */
  cube?: boolean;
  /** The least width, height and depth. */
  minSize?: readonly number[];
  /** The greatest width, height and depth. */
  maxSize?: readonly number[];
  /** The x, y and z of a voxel that the box must cover. */
  contains?: readonly number[];
  /** Asks for a box for each non-zero value of a stack of whole numbers. */
  eachLabel?: boolean;
}

export interface CropOptions extends Omit<FindOptions, keyof RegionOptions | "project"> {
  /** Keeps black outside wherever it lies. By default, black that does not reach the image's edge counts as picture. */
  keepHoles?: boolean;
  /** How a rotated crop gets its pixels. The default is "bicubic"; "nearest" invents no values. */
  resample?: "nearest" | "bicubic";
  /** Whether the pixels come from a JPEG or the like, which then get a fuzz and a guard. */
  lossy?: boolean;
}

/** With either of these options, `crop` and `findCrop` return a list. */
export interface HowManyCrops {
  /** Asks for up to this many crops, each the largest in what the others leave. */
  count?: number;
  /** Asks for the crop of each connected part in which anything fits. */
  eachPart?: boolean;
}

export interface PackOptions extends SharedOptions, RegionOptions {
  /** The width and the height of a piece. Its width runs along the row. */
  size: Position;
  /** The default is "cuts" for a sheet, and otherwise "rows". */
  pattern?: "grid" | "rows" | "mixed" | "cuts" | "free";
  /** The gap between pieces. A pair gives the gap within a row, and then that between rows. */
  gap?: number | Position;
  /** Refuses a region whose area could hold more pieces than this. The default is 10,000,000. */
  maxPieces?: number;
  /** Gives a list, with a layout for each connected part. */
  eachPart?: boolean;
}

interface Numbered {
  /** The place among several rectangles, from 1. */
  rank?: number;
  /** The connected part, from 0. */
  part?: number;
  /** The value that `findEachLabel` searched. */
  label?: number;
}

interface Measured {
  units?: string;
  /** Is present if the polygon was invalid, and was repaired first. */
  repaired?: true;
  /** Is present if lengths are metres on the ground, while points stay in the region's coordinates. */
  geographic?: true;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** An axis-aligned rectangle of whole pixels, counted from the top left. */
export interface GridResult extends Box, Numbered {
  area: number;
  /** With `maxOutside`, the number of outside pixels in the rectangle. */
  outside?: number;
  /** With `maxOutside`, an area that no rectangle which meets the options exceeds. */
  upperBound?: number;
}

/** An axis-aligned box of whole voxels. */
export interface BoxResult extends Box {
  z: number;
  depth: number;
  volume: number;
  /** The value that `eachLabel` searched. */
  label?: number;
}

/** A rectangle at any angle. */
export interface PolygonResult extends Numbered, Measured {
  area: number;
  width: number;
  height: number;
  /** The direction of the width side, in degrees in (-90, 90]. */
  angle: number;
  center: Point;
  /** The corners run counter-clockwise, and the first two span the width. */
  corners: [Point, Point, Point, Point];
  /** No rectangle that meets the options is larger. */
  upperBound: number;
}

export type Result = GridResult | PolygonResult;

/** The pixels of a crop, with as many bands and frames as the image that it was cut from. */
export interface Crop extends Pixels {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** A piece has a row and a column, or else, in the patterns "cuts" and "free", `turned`. */
export interface Piece {
  row?: number;
  column?: number;
  /** Whether the piece is rotated by 90° against the layout's angle. */
  turned?: boolean;
}

/** Equal pieces. A piece is a box in a mask, and has corners in a polygon or if it is rotated. */
export interface Layout<Place = Box | { corners: [Point, Point, Point, Point] }> extends Measured {
  count: number;
  /** No layout of the pattern, at the allowed angles, has more pieces. */
  upperBound: number;
  area: number;
  angle?: number;
  part?: number;
  /** In "cuts" and "free", whether it is proven that no layout of the pattern has more pieces. */
  optimal?: boolean;
  pieces: (Piece & Place)[];
  /** In the pattern "cuts", the end points of each cut, in the order of sawing. */
  cuts?: [Point, Point][];
}

export type PolygonLayout = Layout<{ corners: [Point, Point, Point, Point] }>;
