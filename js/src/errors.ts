/** A region or an option is bad. An argument of the wrong type gives a TypeError instead. */
export class InrectError extends Error {
  override name = "InrectError";
  /** The option that is to blame, if one is. */
  readonly option?: string;

  constructor(message: string, option?: string) {
    super(message);
    this.option = option;
  }
}
