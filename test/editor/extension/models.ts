import * as vscode from "vscode";

const SHOUTER = {
  id: "shouter",
  name: "Shouter",
  family: "shouter",
  version: "1",
  maxInputTokens: 10_000,
  maxOutputTokens: 1_000,
  capabilities: {},
};

/** A model that repeats the last message in capitals, a word at a time. */
export function activate() {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [SHOUTER],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const text = messages
        .at(-1)
        .content.map((part) => part.value)
        .join("");
      for (const word of text.split(/(?= )/)) {
        progress.report(new vscode.LanguageModelTextPart(word.toUpperCase()));
      }
    },
  });
}
