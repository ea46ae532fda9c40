import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.fuzz.test.ts"],
    env: { THICKET_FUZZ_RUNS: process.env.THICKET_FUZZ_RUNS ?? "20000" },
    maxWorkers: "100%",
    testTimeout: 3_600_000,
  },
});
