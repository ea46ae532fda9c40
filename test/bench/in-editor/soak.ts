import { report } from "../../editor/suite/editor.js";
import { soak } from "../../editor/suite/soak.js";

export async function run() {
  report(await soak(Number(process.env.SOAK_RUNS)));
}
