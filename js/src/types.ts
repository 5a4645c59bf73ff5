// The arguments and the results. docs/command.md says more on what each option means.

export type Point = [x: number, y: number];

/** Two numbers, or more of which the first two count. */
export type Position = readonly number[];

export interface GeoJson {
  readonly type: string;
}

/** A ring, a shell and its holes, GeoJSON, or WKT. */
export type Shape = readonly Position[] | readonly (readonly Position[])[] | GeoJson | string;

/** One value for each pixel, of which all but 0 are inside; or four bytes for each, as in ImageData. */
export interface Pixels {
  readonly data: ArrayLike<number | boolean>;
  readonly width: number;
  readonly height: number;
}

/** Points, lines and polygons: GeoJSON, WKT, one point, one ring, or a list of those. */
export type Things = Shape | Position | readonly Shape[];

export interface Reporting {
  /** Hears what may make a result wrong for its purpose, as when a null is not proven. The default is console.warn. */
  onWarning?: (message: string) => void;
}

export interface PixelOptions {
  /** This is outside, besides what is transparent: "auto", "black", "white", "#RRGGBB" or a level. */
  background?: string | number;
  /** So is a pixel whose every band is within this of it. */
  fuzz?: number;
  minAlpha?: number;
  invert?: boolean;
  fillHoles?: boolean;
  /** Drop specks, and take each part as its convex hull. */
  convex?: boolean;
  /** Grow the outside by so many pixels. */
  guard?: number;
  /** Also outside: where these values, one for each pixel, are 0. */
  mask?: Pixels;
  /** Instead, where they are none of these. */
  valid?: readonly number[];
}

export interface SharedOptions extends PixelOptions, Reporting {
  /** Degrees from +x towards +y, or "0,90", "30..60", "any", "edges" or "longest-edge". The default is 0. */
  angle?: number | string;
  /** The true distance to keep from the boundary and the obstacles. */
  clearance?: number;
  obstacles?: Things;
  /** Obstacles with a distance of their own. */
  avoid?: readonly (readonly [things: Things, distance: number])[];
  /** The width is parallel to the segment of these that is nearest to the centroid. */
  alignTo?: Things;
  /** Whether x and y are longitude and latitude, and lengths metres. By default, so they are in GeoJSON that is in range. */
  geographic?: boolean;
  /** Multiplies the cap on work. */
  effort?: number;
}

export interface FindOptions extends SharedOptions {
  /** Width ÷ height: a number, "16:9" or "1:2..2:1". */
  aspect?: number | string;
  minSize?: Position;
  maxSize?: Position;
  size?: Position;
  contains?: Position;
  /** The rectangle, grown by this on every side, still fits. */
  margin?: number;
  /** Of all places for the winning size and angle, take the nearest to this. */
  near?: Position | "centroid";
  /** Of those places, take the one that allows the widest margin. */
  roomiest?: boolean;
  /** For a range of angles, how near to the optimum the result is proven to be. The default is 0.001. */
  tolerance?: number;
}

export interface CropOptions extends FindOptions {
  keepHoles?: boolean;
  /** How a turned crop gets its pixels. The default is "bicubic"; "nearest" invents no values. */
  resample?: "nearest" | "bicubic";
  /** Whether the pixels come from a JPEG or the like, which then get a fuzz and a guard. */
  lossy?: boolean;
}

export interface PackOptions extends SharedOptions {
  size: Position;
  /** The default is "rows". */
  pattern?: "grid" | "rows" | "mixed";
  /** Between pieces, or a pair: in a row, and between rows. */
  gap?: number | Position;
  maxPieces?: number;
  /** Gives a list, with a layout for each connected part. */
  eachPart?: boolean;
}

interface Numbered {
  rank?: number;
  part?: number;
  label?: number;
}

interface Measured {
  units?: string;
  repaired?: true;
  geographic?: true;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface GridResult extends Box, Numbered {
  area: number;
}

export interface PolygonResult extends Numbered, Measured {
  area: number;
  width: number;
  height: number;
  /** Of the width side, in (-90, 90]. */
  angle: number;
  center: Point;
  /** Counter-clockwise. The first two span the width. */
  corners: [Point, Point, Point, Point];
  /** No rectangle that meets the options is larger. */
  upperBound: number;
}

export type Result = GridResult | PolygonResult;

export interface Layout<Place = Box | { corners: [Point, Point, Point, Point] }> extends Measured {
  count: number;
  /** No layout of the pattern, at the allowed angles, has more pieces. */
  upperBound: number;
  area: number;
  angle?: number;
  part?: number;
  pieces: ({ row: number; column: number } & Place)[];
}

export type PolygonLayout = Layout<{ corners: [Point, Point, Point, Point] }>;
