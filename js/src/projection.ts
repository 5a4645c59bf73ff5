// Applies the option `project`, which takes geometries and points to the pixels of a chart.

import { InrectError } from "./errors.js";
import { drawnPoints, drawnRings, type Ring, signedAreaOnSphere } from "./stream.js";
import type { Point, Position, Projection, StreamingProjection } from "./types.js";

/** A GeoJSON geometry, of which nothing has been checked. */
export interface Geometry {
  type?: unknown;
  coordinates?: unknown;
  geometries?: unknown;
}

/** How many lists lie around a point in the coordinates of each type. */
const DEPTHS = new Map<unknown, number>([
  ["Point", 0],
  ["MultiPoint", 1],
  ["LineString", 1],
  ["MultiLineString", 2],
  ["Polygon", 2],
  ["MultiPolygon", 3],
]);

/** d3 takes a ring with less area than this, in steradians, to have no direction. */
const NEGLIGIBLE_AREA = 1e-12;

/** This is a fifth of the sphere, which is more than any land mass. */
const LARGE_AREA = 0.8 * Math.PI;

/** Resampling changes the area of an outline by less than this fraction. */
const RESAMPLING_ERROR = 0.02;

/** This ring tells the engine that those after it are holes. */
const BEFORE_HOLES: Ring = Array(4).fill([0, 0]);

/** A latitude may pass a pole by this many degrees, as rounded files do. */
const POLE_SLACK = 1e-6;

export function refuseProject(cause: string): never {
  throw new InrectError(`project: ${cause}`, "project");
}

function isFinitePoint(point: unknown): point is Position {
  return Number.isFinite((point as Position)?.[0]) && Number.isFinite((point as Position)?.[1]);
}

/** Converts each point in lists that are nested `depth` deep. */
function mapPoints(coordinates: unknown, depth: number, convert: (point: Position) => Position): unknown {
  if (depth > 0 && Array.isArray(coordinates)) return coordinates.map((item) => mapPoints(item, depth - 1, convert));
  if (depth > 0 || !isFinitePoint(coordinates)) throw new InrectError("a point is not two finite numbers");
  return convert(coordinates);
}

/** Returns a ring without its closing point, as d3's streams take it. */
function withoutClosingPoint(ring: Ring): Ring {
  const [first, last] = [ring[0], ring[ring.length - 1]];
  return ring.length > 1 && first[0] === last[0] && first[1] === last[1] ? ring.slice(0, -1) : ring;
}

function signedAreaInPlane(ring: Ring): number {
  let sum = 0;
  for (let index = 2; index < ring.length; index++) {
    const [origin, from, to] = [ring[0], ring[index - 1], ring[index]];
    sum += (from[0] - origin[0]) * (to[1] - origin[1]) - (to[0] - origin[0]) * (from[1] - origin[1]);
  }
  return sum / 2;
}

/** Returns the area in steradians of what a ring encloses on a map of longitudes and latitudes. */
function areaOnMap(ring: Ring): number {
  const radians = Math.PI / 180;
  return Math.abs(signedAreaInPlane(ring.map(([x, y]) => [x * radians, Math.sin(y * radians)])));
}

function areaOf(rings: Ring[]): number {
  return Math.abs(rings.reduce((sum, ring) => sum + signedAreaInPlane(ring), 0));
}

/** Tells whether a tiny ring is drawn much larger in one direction than in the other, as it is on a sphere. */
function turnsInsideOut(projection: StreamingProjection): boolean {
  const speck = [
    [0, 0],
    [0, 1e-3],
    [1e-3, 0],
  ];
  const [area, reversed] = [speck, [...speck].reverse()].map((ring) => areaOf(drawnRings(projection, [[ring]])));
  return reversed > 100 * area;
}

/** The projection of all geometries and points of one call. */
export class Projector {
  readonly #project: Projection;
  /** The projection, if it draws through a stream as d3's do. */
  readonly #streaming?: StreamingProjection;
  /** Whether it takes longitude and latitude. Only such projections have a precision, unless they are wrapped. */
  readonly #isSpherical: boolean;
  /** The CRS of the GeoJSON that was projected so far. */
  #crs?: string;

  constructor(project: Projection) {
    const { stream, precision } = project as { stream?: unknown; precision?: unknown };
    if (typeof stream === "function") this.#streaming = project as StreamingProjection;
    else if (typeof project !== "function") {
      throw Object.assign(new TypeError("project: pass a d3 projection or a function of a point"), {
        option: "project",
      });
    }
    this.#project = project;
    this.#isSpherical =
      this.#streaming !== undefined && (typeof precision === "function" || turnsInsideOut(this.#streaming));
  }

  /** Whether each polygon comes out as the rings that d3 draws for its shell and for its holes. */
  get draws(): boolean {
    return this.#streaming !== undefined;
  }

  /** Fails if GeoJSON has another `crs` than the GeoJSON before it, since one function cannot suit both. */
  admitCrs(crs: string): void {
    this.#crs ??= crs;
    if (this.#crs !== crs) refuseProject("the region and the obstacles differ in their crs: give all the same");
  }

  /** Projects the value of an option that is a point. */
  point(point: Position, option: string): Point {
    const [pixel] = this.#streaming
      ? drawnPoints(this.#streaming, [this.#checked(point)], false).flat()
      : [(this.#project as (point: Point) => unknown)([point[0], point[1]])];
    if (!isFinitePoint(pixel)) throw new InrectError(`${option}: project leaves [${point}] off the map`, option);
    return [pixel[0], pixel[1]];
  }

  /** Projects a geometry. If it `isBare`, it was not given as GeoJSON, and its rings may run either way. */
  geometry(geometry: Geometry, isBare: boolean): Geometry {
    const [{ type, coordinates, geometries }, streaming] = [geometry, this.#streaming];
    if (type === "GeometryCollection" && Array.isArray(geometries)) {
      return { type, geometries: geometries.map((member) => this.geometry(member ?? {}, isBare)) };
    }
    if (type === "Sphere" && streaming) return { type: "Polygon", coordinates: drawnRings(streaming, "sphere") };
    const depth = DEPTHS.get(type);
    if (depth === undefined) throw new InrectError(`${JSON.stringify(type)} is no type of GeoJSON geometry`);
    if (Array.isArray(coordinates) && coordinates.length === 0) return { type, coordinates };
    if (!streaming) return { type, coordinates: mapPoints(coordinates, depth, (point) => this.#mapped(point)) };

    const checked = mapPoints(coordinates, depth, (point) => this.#checked(point));
    const members = (type as string).startsWith("Multi") ? checked : [checked];
    if ((type as string).endsWith("Point")) {
      return { type: "MultiPoint", coordinates: drawnPoints(streaming, members as Ring, false).flat() };
    }
    if ((type as string).endsWith("LineString")) {
      const lines = (members as Ring[]).flatMap((line) => drawnPoints(streaming, line, true));
      return { type: "MultiLineString", coordinates: lines };
    }
    const polygons = (members as Ring[][]).map((rings) => this.#drawn(streaming, rings, isBare));
    const visible = polygons.filter((rings) => rings.length > 0);
    return visible.length > 0 ? { type: "MultiPolygon", coordinates: visible } : { type: "Polygon", coordinates: [] };
  }

  /**
   * Draws a polygon, and each of its holes by itself. d3 makes nonsense of holes that overlap or leave their shell, so
   * the engine takes the holes away once more.
   */
  #drawn(streaming: StreamingProjection, given: Ring[], isBare: boolean): Ring[] {
    const rings = given.map((ring, index) => this.#asShell(withoutClosingPoint(ring), isBare || index > 0));
    const [shell = [], ...each] = rings.map((ring) => drawnRings(streaming, [[ring]]));
    const holes = each.flat();
    if (shell.length === 0 || holes.length === 0) return shell;
    // Where a hole meets the horizon, d3 samples that at other points than for the shell alone.
    const whole = drawnRings(streaming, [rings.map((ring, index) => (index > 0 ? [...ring].reverse() : ring))]);
    const isSound = Math.abs(areaOf(whole) + areaOf(holes) - areaOf(shell)) < RESAMPLING_ERROR * areaOf(shell);
    return [...(isSound ? whole : shell), BEFORE_HOLES, ...holes];
  }

  /** Projects a vertex by a plain function, which cannot say where an edge leaves the map. */
  #mapped(point: Position): Point {
    const pixel = (this.#project as (point: Point) => unknown)([...point] as Point);
    if (!isFinitePoint(pixel))
      refuseProject(`it must return [x, y], and returned ${pixel === null ? "null" : typeof pixel} for [${point}]`);
    return [pixel[0], pixel[1]];
  }

  #checked(point: Position): Position {
    if (this.#isSpherical && Math.abs(point[1]) > 90 + POLE_SLACK) {
      refuseProject(`[${point}] is no longitude and latitude: d3.geoIdentity draws planar coordinates`);
    }
    return point;
  }

  /**
   * Returns a ring in the direction in which d3 fills what it encloses. d3 takes a ring that runs as RFC 7946 says for
   * the rest of the globe. That may be meant if it is large, unless it `mayRunEitherWay`.
   */
  #asShell(ring: Ring, mayRunEitherWay: boolean): Ring {
    const [isCounterClockwise, reversed] = [signedAreaInPlane(ring) > 0, [...ring].reverse()];
    if (!this.#isSpherical) {
      // d3 clips a ring rightly only if it runs clockwise on the screen.
      const isMirrored =
        typeof this.#project === "function" && signedAreaInPlane(ring.map((point) => this.#mapped(point))) < 0;
      return isMirrored ? reversed : ring;
    }
    const crosses = ring.some((point, index) => Math.abs(point[0] - ring[(index + 1) % ring.length][0]) > 180);
    const [isVast, area] = [!crosses && areaOnMap(ring) > LARGE_AREA, signedAreaOnSphere(ring)];
    if (isVast ? !isCounterClockwise : area >= -NEGLIGIBLE_AREA) return ring;
    if (mayRunEitherWay || !(isVast || -area > LARGE_AREA)) return reversed;
    return refuseProject(
      "d3 takes a ring of this polygon for the rest of the globe: reverse it, or if that is meant, pass the path " +
        "that d3.geoPath draws as the region",
    );
  }
}

/** Returns the projector of the options, if they have one. */
export function projectorOf({ project }: { project?: Projection }): Projector | undefined {
  return project == null ? undefined : new Projector(project);
}
