import type { Status } from "../protocol/report.js";

export const EXIT: Record<Status | "usage", number> = {
  done: 0,
  unsolved: 1,
  failed: 1,
  usage: 2,
  budget: 3,
  waiting: 4,
  cancelled: 130,
};
