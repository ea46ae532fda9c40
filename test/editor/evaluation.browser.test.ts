import { expect, test } from "vitest";
import { double, DOUBLING, doublingData } from "../evaluation/support.js";
import { editorForTest } from "./support/driver.js";
import { serverForTest } from "./support/scripted.js";

/** Alone, a sample is wrong on every odd row; a majority of three is right. */
function reply(request) {
  const isFirstDraw = request.sample === 0 && (request.body.n ?? 1) === 1;
  if (request.prompt === "Double 99") return new Promise(() => {});
  return isFirstDraw && /[13579]$/.test(request.prompt) ? "-1" : double(request);
}

test("evaluates on a data set, opens a row's graph, tunes, and can be cancelled", async () => {
  const { settings } = await serverForTest({ reply });
  const files = {
    "double.tot": DOUBLING,
    "numbers.csv": doublingData(100).replace("x,", "number,"),
  };
  const editor = await editorForTest({ files, open: "double.tot", settings });
  const { page } = editor;

  async function start(command, rows) {
    await page.locator(".tab", { hasText: "double.tot" }).first().click();
    await editor.command(command);
    await editor.pick("numbers.csv");
    await page.getByPlaceholder("Which column fills the input x?").waitFor();
    await editor.pick("number");
    await page.getByPlaceholder("Which column has the right answer?").waitFor();
    await editor.pick("twice");
    await editor.pick("other values of this param");
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await editor.answer("The values of samples", "1,3");
    await editor.answer("Which of the 100 rows", rows);
    await editor.dialog.getByText("At most").waitFor();
    await editor.dialog.getByRole("button", { name: "Run Anyway" }).click();
  }

  await start("Evaluate on a Data Set", "0-19");
  const report = page
    .locator("iframe.webview.ready")
    .first()
    .contentFrame()
    .frameLocator("#active-frame");
  await report.getByText("samples=3 beats samples=1 by 50 points").waitFor();
  await report.locator(".run").nth(3).click();
  const graph = page
    .locator("iframe.webview.ready")
    .nth(1)
    .contentFrame()
    .frameLocator("#active-frame");
  await graph.locator(".thought.is-answer").waitFor();
  await editor.screenshot("evaluation-editor");

  await start("Tune Params on a Data Set", "0-19");
  await editor
    .notification("samples = 3 (now 1)")
    .getByRole("button", { name: "Edit the File" })
    .click();
  await editor.source.getByText("param samples = 3").waitFor();

  await start("Evaluate on a Data Set", "98-99");
  const progress = editor.notification("2 of 4");
  await progress.waitFor();
  await editor.screenshot("evaluation-progress");
  await progress.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => page.locator(".tab", { hasText: "Report:" }).count()).toBe(3);
});
