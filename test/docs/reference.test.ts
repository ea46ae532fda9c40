import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the language reference's tables match the code's rows", { timeout: 120_000 }, () => {
  const { status, stderr } = spawnSync(process.execPath, ["scripts/reference.js", "--check"]);
  expect({ status, stderr: String(stderr) }).toEqual({ status: 0, stderr: "" });
});
