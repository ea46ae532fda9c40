// The language server prices a file as it is typed, so it is told the model and the last inputs.
import * as vscode from "vscode";
import type { JsonRecord } from "../../server/protocol/values.js";
import { chosenModel, customProviders, prices } from "../models/settings.js";
import type { Services } from "../services.js";

const STATE_KEY = "inputValues";

/** Larger inputs would weigh on the workspace's state. */
const MOST_CHARACTERS = 200_000;

export function sendCostContext({ context, language }: Services): Promise<void> {
  const inputs = context.workspaceState.get<Record<string, JsonRecord>>(STATE_KEY);
  const costs = { ...chosenModel(), providers: customProviders(), prices: prices(), inputs };
  return language.setCostContext(costs);
}

export async function noteLastInputs(
  services: Services,
  uri: vscode.Uri,
  inputs: JsonRecord,
): Promise<void> {
  const { workspaceState } = services.context;
  const isSmall = JSON.stringify(inputs).length <= MOST_CHARACTERS;
  const all = { ...workspaceState.get(STATE_KEY, {}), [uri.toString()]: isSmall ? inputs : {} };
  await workspaceState.update(STATE_KEY, all);
  await sendCostContext(services);
}
