import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.real.test.ts"],
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
