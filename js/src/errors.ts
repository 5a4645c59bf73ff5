/** Marks the errors of both entry points, each of which has its own copy of the class. */
const BRAND = Symbol.for("inrect.error");

/** Thrown for a bad region or a bad option. An argument of the wrong type throws a TypeError instead. */
export class InrectError extends Error {
  override name = "InrectError";
  /** The name of the option that is to blame, if there is one. */
  readonly option?: string;

  constructor(message: string, option?: string) {
    super(message);
    this.option = option;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Recognises an error from either entry point. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && BRAND in value;
  }
}

/** An error as the engine reports it. */
export interface Failure {
  error: string;
  option: string | null;
}

export function errorOf({ error, option }: Failure): InrectError {
  return new InrectError(error, option ?? undefined);
}

/** Tells whether an error is one of the two kinds that bad input causes. */
export function isOwnError(error: unknown): error is Error & { option?: string } {
  return error instanceof InrectError || error instanceof TypeError;
}
