// Defines what the page shows: a subject, a question about it, and the answer.

export type Point = [x: number, y: number];

/** A ring does not repeat its first point. A ring of two points is the circle that has them as its diameter. */
export type Ring = Point[];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A user's file or text. */
export interface Upload {
  name: string;
  file: Blob;
  /** The engine's name for the format, once it is known. */
  format?: string;
  /** The layer to read, in a file that has several. */
  layer?: string;
  /** The bytes in base 64, if they are few enough for a link. */
  packed?: string;
}

/** How coordinates become lengths. */
export interface Metric {
  /** The length of a step of 1 along x and along y. */
  scale: Point;
  /** Whether that holds all over the subject. It does not for a country in degrees. */
  isTrue: boolean;
  units?: string | null;
  /** The value of the control for coordinates that this holds for. */
  coordinates?: string;
}

export interface Feature {
  name: string;
  polygons: Ring[][];
  /** The lines that a drawing has within its material. */
  lines: Point[][];
  /** The JSON of its id and its attributes. It is text, since a number may have more digits than JavaScript holds. */
  attributes?: string;
  /** Whether the polygons are all there is to it, with no curves, heights or lines. */
  isPlain: boolean;
  /** The metric at its own latitude. */
  metric: Metric;
}

export interface Shape {
  kind: "shape";
  name: string;
  /** Each polygon is a shell followed by its holes. */
  polygons: Ring[][];
  obstacles: Ring[];
  /** A name such as "EPSG:4326". */
  crs?: string;
  metric?: Metric;
  /** The unit of a drawing that has no CRS. */
  units?: string;
  isYDown?: boolean;
  attributes?: Feature["attributes"];
  /** A file whose features take the place of the polygons. The engine searches the file itself, curves and all. */
  layer?: { upload: Upload; features: Feature[] };
}

/** A mask or a board, as rows of "0" and "1". */
export interface Cells {
  kind: "mask" | "board";
  name: string;
  rows: string[];
}

export interface Floor {
  kind: "floor";
  name: string;
  text: string;
  tiles: Point[];
}

export interface Photo extends Upload {
  kind: "image";
  size: Point;
  /** Whether the image is searched as a mask, and not cropped. */
  isMask?: boolean;
}

export type Subject = Shape | Cells | Floor | Photo;

export type Kind = Subject["kind"];

/** The initial value of each control, as the text that a user would type. */
export const BLANK = {
  goal: "largest",
  size: "",
  angle: "",
  aspect: "",
  pattern: "rows",
  gap: "",
  clearance: "",
  margin: "",
  slope: "",
  azimuth: "",
  coordinates: "",
  background: "",
  outline: "",
  lines: "rows",
  shape: "square",
  /** The names of the controls that the user has set. Only those carry over to other data. */
  own: "",
};

export type Question = typeof BLANK;

export interface Words {
  headline: string;
  facts: [name: string, value: string][];
}

export interface Answer extends Words {
  rectangles: { corners: Ring; isSecond?: boolean }[];
  isLayout?: boolean;
  /** The end points of the cuts of a sheet. */
  cuts?: Point[][];
  /** What is said of each feature of a layer. */
  features?: (Words & { fits: boolean })[];
  /** The lines of a board to repaint. */
  rows?: number[];
  columns?: number[];
  /** The tiles that span the rectangles, in their order. */
  tiles?: Point[][];
  notes: string[];
  milliseconds: number;
}

/** Other options that give a better answer. */
export interface Offer {
  label: string;
  changes: Partial<Question>;
}

export interface Failure {
  message: string;
  /** The engine's name for the option that is to blame. */
  option?: string | null;
}

/** Returns what a subject is searched as. An image may be searched as a mask. */
export function kindOf(subject: Subject): Kind {
  return subject.kind === "image" && subject.isMask ? "mask" : subject.kind;
}

export function metricOf(subject: Subject): Metric {
  if (subject.kind !== "shape") return { scale: [1, 1], isTrue: true, units: subject.kind === "image" ? "px" : null };
  return { scale: [1, 1], isTrue: true, ...subject.metric, units: subject.metric?.units ?? subject.units };
}

/** Returns the shape that holds one feature of a layer, for editing. */
export function withFeatureAlone(shape: Shape, { name, polygons, attributes, metric }: Feature): Shape {
  return { ...shape, layer: undefined, name, polygons, attributes, metric };
}

export function boundsOf(subject: Subject): Box {
  if (subject.kind === "image") return { x: 0, y: 0, width: subject.size[0], height: subject.size[1] };
  if ("rows" in subject) return { x: 0, y: 0, width: subject.rows[0].length, height: subject.rows.length };
  if (subject.kind === "shape")
    return boundsOfPolygons(subject.layer?.features.flatMap((feature) => feature.polygons) ?? subject.polygons);
  const box = boundsOfPolygons([[subject.tiles.concat(subject.tiles)]]);
  return { ...box, width: box.width + 1, height: box.height + 1 };
}

/** Returns the length of the longer side of a subject. */
export function spanOf(subject: Subject): number {
  const [{ width, height }, { scale }] = [boundsOf(subject), metricOf(subject)];
  return Math.max(width * scale[0], height * scale[1]);
}

function boundsOfPolygons(polygons: Ring[][]): Box {
  const points = polygons.flat().flatMap(traced);
  const [[x, y], [right, bottom]] = [Math.min, Math.max].map((pick) =>
    [0, 1].map((axis) => points.reduce((end, point) => pick(end, point[axis]), points[0]?.[axis] ?? 0)),
  );
  return { x, y, width: right - x, height: bottom - y };
}

/** A circle is drawn with this many corners, which no screen tells from a curve at the fitted zoom. */
const CORNERS_OF_A_CIRCLE = 360;

/** Returns the points through which a ring is drawn. */
export function traced(ring: Ring): Point[] {
  if (ring.length !== 2) return ring;
  const [[ax, ay], [bx, by]] = ring;
  const radius = Math.hypot(bx - ax, by - ay) / 2;
  return Array.from({ length: CORNERS_OF_A_CIRCLE }, (_, step): Point => {
    const angle = (2 * Math.PI * step) / CORNERS_OF_A_CIRCLE;
    return [(ax + bx) / 2 + radius * Math.cos(angle), (ay + by) / 2 + radius * Math.sin(angle)];
  });
}

/** Makes a ring of the corners of a polygon. Two corners would be taken for a circle, so one of them is doubled. */
export function ringOf(corners: Point[]): Ring {
  const isClosed = corners.length > 3 && String(corners[0]) === String(corners.at(-1));
  return corners.length === 2 ? [...corners, corners[1]] : corners.slice(0, isClosed ? -1 : undefined);
}

export function cornersOf({ x, y, width, height }: Box): Ring {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}
