/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Place {
  file: string;
  start: Position;
  end: Position;
}

/** Stays the same while lines move and other stages are edited. */
export type SiteId = string;

/** A spot in the source where thoughts or calls come from. */
export interface Site {
  id: SiteId;
  /** A `call` is any call that is not a stage; the last two are declarations. */
  kind: "stage" | "call" | "topology" | "prompt";
  /** The name of the stage, callee or declaration: `keep`. */
  name: string;
  /** Its text on one line, without a block: `keep(1, by: "lowest")`. */
  label: string;
  /** The enclosing declaration's name, then those of the enclosing `let`s. */
  scope: string[];
  /** From the name to the end of the arguments. */
  place: Place;
}
