import { EXIT_STATUS } from "../protocol/report.js";

export const EXIT = { ...EXIT_STATUS, usage: 2 };
