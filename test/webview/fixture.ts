import { expect, test as base } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { openEditorPage } from "./editor-page.js";

/** Gives each test a fresh `view`, and fails it on any error or breach of the page's policy. */
export const test = base
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  .extend("browser", { scope: "file" }, async ({}, { onCleanup }) => {
    const browser = await launchBrowser();
    onCleanup(() => browser.close());
    return browser;
  })
  .extend("view", async ({ browser }, { onCleanup }) => {
    const view = await openEditorPage(browser);
    onCleanup(async () => {
      await view.page.close();
      expect(view.errors).toEqual([]);
    });
    return view;
  });
