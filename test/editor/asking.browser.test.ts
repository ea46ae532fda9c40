import { expect, test } from "vitest";
import { editorForTest } from "./support/driver.js";
import { serverForTest } from "./support/scripted.js";

const MARKUP =
  "[run](command:workbench.action.reloadWindow) <b>b</b> **c** $(zap) | https://a.invalid \u001b[31m";

const SOURCE = `# How many chairs there are.
input chairs: int

prompt question(n) "Ask about \${n} chairs."

topology main() {
  chairs
  | generate(question(it))
  | generate(ask(it))
}
`;

test("inputs, cost and questions are put to the person, and a model's markup stays text", async () => {
  const { server, settings } = await serverForTest({ reply: MARKUP });
  const prices = { scripted: { input: 5000, output: 5000 } };
  const editor = await editorForTest({
    files: { "hall.tot": SOURCE },
    open: "hall.tot",
    settings: { ...settings, "thicket.prices": prices },
  });
  const { page, view, dialog } = editor;
  const box = page.locator(".quick-input-widget");

  await editor.clickLens("topology main", "Run");
  await editor.answer("How many chairs there are", "many");
  await box.getByText("expected int").waitFor();
  await box.locator("input[type=text]").fill("20");
  await editor.answer("How many chairs there are", "20");
  await dialog.getByText(/hall.tot could cost about \$/).waitFor();
  await editor.screenshot("asking-cost");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  expect(server.requests).toEqual([]);

  await editor.clickLens("topology main", "Run");
  await box.getByText("How many chairs there are").waitFor();
  expect(await box.locator("input[type=text]").inputValue()).toBe("20");
  await box.locator("input[type=text]").press("Enter");
  await dialog.getByRole("button", { name: "Run Anyway" }).click();

  // A dismissed question leaves the run waiting, and resuming asks it again.
  const question = box.locator(".quick-input-message", { hasText: "reloadWindow" });
  await question.waitFor();
  expect(await question.locator("a, b, .codicon").count()).toBe(0);
  await editor.screenshot("asking-question");
  await box.locator("input[type=text]").press("Escape");
  await editor.notification("waiting").getByRole("button", { name: "Resume" }).click();
  await editor.answer("reloadWindow", "Sixteen.");
  await view.locator(".answer", { hasText: "Sixteen." }).waitFor();
  expect(server.requests.map(({ prompt }) => prompt)).toEqual(["Ask about 20 chairs."]);

  const hover = await editor.hover("generate(question", "generate");
  const cell = hover.locator("td").last();
  await expect
    .poll(() => cell.innerText())
    .toContain("[run](command:workbench.action.reloadWindow) <b>b</b> **c** $(zap) |");
  expect(await cell.locator("b, strong, .codicon").count()).toBe(0);
  const links = await hover.locator("a").evaluateAll((all) => all.map((a) => a.dataset.href));
  expect(links).toEqual([expect.stringMatching(/^command:thicket\.revealThought/)]);
});
