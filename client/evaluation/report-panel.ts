// The report in a webview. Its rows open in the graph view, as saved runs like any other.
import { writeFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { DetailedReport, FromReport } from "../../server/protocol/evaluation.js";
import { fileName } from "../../server/protocol/explain.js";
import { notify, reportingErrors } from "../dialogs.js";
import { loadRun, showRun } from "../saved/open.js";
import type { Services } from "../services.js";
import { viewPage } from "../view/page.js";

export function showReport(services: Services, report: DetailedReport): void {
  const dist = vscode.Uri.joinPath(services.context.extensionUri, "dist");
  const { webview } = vscode.window.createWebviewPanel(
    "thicket.report",
    `Report: ${fileName(report.data)}`,
    vscode.ViewColumn.One,
    {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [dist],
    },
  );
  webview.onDidReceiveMessage((message: FromReport) =>
    reportingErrors(() => {
      if (message.type === "ready") return webview.postMessage(report);
      if (message.type === "export") return exportReport(report);
      const path = report.outcomes[message.outcome]?.run;
      if (path !== undefined) showRun(services, loadRun(services, path));
    }),
  );
  webview.html = viewPage(webview, dist, "report");
}

/** The name that is chosen decides between the rows as CSV and the whole report as a page. */
async function exportReport(report: DetailedReport): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: "Export Report",
    defaultUri: vscode.Uri.file(report.data.replace(/(?:\.\w+)?$/, "-results.csv")),
    filters: { CSV: ["csv"], Page: ["html"] },
  });
  if (!target) return;
  const write = /\.html?$/i.test(target.path)
    ? (await import("../../server/evaluation/page.js")).reportPage
    : (await import("../../server/protocol/evaluation-csv.js")).toCsv;
  await writeFile(target.fsPath, write(report));
  notify("info", `Exported ${fileName(target.path)}.`);
}
