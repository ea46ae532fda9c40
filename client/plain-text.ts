// Text from a model or a server is data. These keep VS Code from reading it as markup.
import { withControlPictures } from "../server/protocol/readable.js";

const ZERO_WIDTH_SPACE = "\u200b";

/** For notifications, input boxes and labels, where `[a](command:b)` and `$(icon)` are live. */
export function plainLabel(text: string): string {
  return withControlPictures(text).replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** For one line of Markdown. With all punctuation escaped, not even a bare address is a link. */
export function plainMarkdown(text: string): string {
  return withControlPictures(text)
    .replace(/\s+/g, " ")
    .replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
