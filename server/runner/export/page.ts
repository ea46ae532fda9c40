import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isLiveOnly, type RunEvent } from "../../protocol/events.js";
import { fileName } from "../../protocol/explain.js";
import { EMBEDDED_DATA_ID } from "../../protocol/view-messages.js";
import { packageRoot } from "../package-root.js";

/** The run as one page that needs no other file and can reach no network. */
export function graphPage(events: RunEvent[]): string {
  const header = events.find((event) => event.type === "run");
  const title = header ? `${fileName(header.file)} · Thicket` : "Thicket";
  const script = bundled("view.js");
  const style = bundled("view.css");
  const policy = [
    "default-src 'none'",
    `script-src '${hashOf(script)}'`,
    `style-src '${hashOf(style)}'`,
    "img-src data:",
  ];
  const data = embeddable(events.filter((event) => !isLiveOnly(event)));

  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</title>
<style>${style}</style>
</head>
<body>
<script type="application/json" id="${EMBEDDED_DATA_ID}">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** JSON with no "<" in it, so that no reply can close the element that holds it. */
export function embeddable(data: unknown): string {
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

export function bundled(name: string): string {
  return readFileSync(join(packageRoot(), "dist", name), "utf8");
}

/** As a content security policy names an inline script or style. */
export function hashOf(text: string): string {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}
