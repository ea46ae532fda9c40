// A small editor that talks to the language server over the real protocol.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as Lsp from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { serve } from "../../server/lsp/server.js";
import { LENS_COMMANDS } from "../../server/protocol/editor-messages.js";

export const CURSOR = "▮";

const FULL_CLIENT = {
  capabilities: {
    textDocument: { completion: { completionItem: { snippetSupport: true } } },
    workspace: { workspaceEdit: { resourceOperations: ["rename"] } },
  },
  initializationOptions: { commands: Object.values(LENS_COMMANDS) },
};

/** Opens `text`, in which ▮ marks the cursor, in a new folder that holds `files`. */
export async function edit(text, { name = "a.got", files = {}, client = FULL_CLIENT } = {}) {
  const editor = new Editor();
  for (const [path, content] of Object.entries(files)) editor.save(path, content);
  const workspaceFolders = [{ name: "work", uri: editor.uriOf("") }];
  await editor.connection.sendRequest("initialize", {
    processId: null,
    workspaceFolders,
    ...client,
  });
  await editor.connection.sendNotification("initialized", {});
  await editor.open(name, text);
  return editor;
}

class Editor {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "thicket é ")));
  /** What the editor holds of each file, by URI. */
  documents = new Map();
  published = new Map();
  /** The document that was opened or changed last, and its cursor. */
  current;

  constructor() {
    const [toServer, toClient] = [new PassThrough(), new PassThrough()];
    const transport = (from, to) => [
      new Lsp.StreamMessageReader(from),
      new Lsp.StreamMessageWriter(to),
    ];
    const server = Lsp.createConnection(...transport(toServer, toClient));
    serve(server);
    this.connection = Lsp.createProtocolConnection(...transport(toClient, toServer));
    this.connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      this.published.set(uri, diagnostics);
    });
    this.connection.listen();
    onTestFinished(() => {
      this.connection.dispose();
      rmSync(this.folder, { recursive: true });
    });
  }

  uriOf(name) {
    return /^\w\w+:/.test(name) ? name : URI.file(join(this.folder, name)).toString();
  }

  save(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
    this.documents.set(this.uriOf(name), TextDocument.create("", "", 0, String(text)));
  }

  open(name, marked) {
    const { uri, version, text } = this.hold(name, marked);
    const textDocument = { uri, version, text, languageId: "thicket" };
    return this.connection.sendNotification("textDocument/didOpen", { textDocument });
  }

  change(name, marked) {
    const { uri, version, text } = this.hold(name, marked);
    const change = { textDocument: { uri, version }, contentChanges: [{ text }] };
    return this.connection.sendNotification("textDocument/didChange", change);
  }

  hold(name, marked) {
    const uri = this.uriOf(name);
    const text = marked.replace(CURSOR, "");
    const version = (this.documents.get(uri)?.version ?? 0) + 1;
    const document = TextDocument.create(uri, "thicket", version, text);
    this.documents.set(uri, document);
    this.current = { textDocument: { uri }, position: document.positionAt(marked.indexOf(CURSOR)) };
    return { uri, version, text };
  }

  /** Asks about the current document, at its cursor. */
  ask(feature, params = {}) {
    return this.connection.sendRequest(`textDocument/${feature}`, { ...this.current, ...params });
  }

  /** What a file shows now, each as `code «text»`. Poll it: diagnostics come when they come. */
  problems(name = "a.got") {
    const uri = this.uriOf(name);
    return this.published
      .get(uri)
      ?.map(({ code, range }) => `${code} «${this.textAt(range, uri)}»`);
  }

  textAt(range, uri = this.current.textDocument.uri) {
    return this.documents.get(uri).getText(range);
  }

  /** A file's text after some edits. */
  after(edits, uri = this.current.textDocument.uri) {
    return TextDocument.applyEdits(this.documents.get(uri), edits);
  }
}

/** Polls patiently, since a busy machine may be slow. */
export const SOON = { timeout: 30_000, interval: 5 };
