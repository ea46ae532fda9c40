// The language server as it feels in real VS Code, key by key.
import { expect, test } from "vitest";
import { editorForTest } from "../editor/support/driver.js";

const START = `input task: text = "Plan a picnic."
type Idea = { title: text, cost: number }

# Brainstorms a few ideas.
prompt ideas(goal) -> [Idea] """
  Suggest ways to do this: \${goal}
"""

topology main() {
  task
}
`;

test("a pipeline is written from completions, and shows its cost", async () => {
  const editor = await editorForTest({ files: { "a.tot": START }, open: "a.tot" });
  const { page, source } = editor;
  const type = (text) => page.keyboard.type(text, { delay: 40 });
  const focused = page.locator(".suggest-widget.visible .monaco-list-row.focused");
  const accept = async (label) => {
    await focused.filter({ hasText: label }).waitFor();
    await page.keyboard.press("Enter");
  };
  await editor.lens("no calls").waitFor();

  await source.locator(".view-line").nth(9).click();
  await page.keyboard.press("End");
  await type("\n| ");
  await focused.waitFor();
  await editor.screenshot("typing-stages");
  await type("bra");
  await accept("branch");
  await type("ideas(");
  await page.locator(".parameter-hints-widget", { hasText: "Brainstorms" }).waitFor();
  await type("it)");
  await page.keyboard.press("Escape");
  await page.keyboard.press("End");
  await type("\n| score(it.");
  await focused.waitFor();
  await editor.screenshot("typing-fields");
  await accept("cost");

  await editor.lens("tree · ≤ 2 calls").waitFor();
  await source.getByText("≤ 5 thoughts").first().waitFor();
  await page.keyboard.press("Escape");
  await editor.screenshot("typing-cost");
  const hover = await editor.hover("branch(ideas", "branch");
  await expect.poll(() => hover.innerText()).toContain("one child per item");
});
