// The options of prompts, models and budgets, as rows.
import type { Json } from "../protocol/values.js";
import { ANY, BOOL, either, INT, listOf, mapOf, NUMBER, oneOf, TEXT, type Type } from "./types.js";

export interface Option {
  doc: string;
  type: Type;
  default?: Json;
}

export const DEFAULT_MAX_TOKENS = 1024;
export const DEFAULT_RETRIES = 1;

export const PROMPT_OPTIONS = {
  model: {
    doc: 'A declared model, or a "provider/name" text. The run\'s model by default.',
    type: either(TEXT, mapOf(ANY)),
  },
  system: { doc: "The system message.", type: TEXT },
  temperature: { doc: "How freely the model samples; 0 is the most repeatable.", type: NUMBER },
  max_tokens: {
    doc: "The longest reply. One that is cut off fails.",
    type: INT,
    default: DEFAULT_MAX_TOKENS,
  },
  stop: { doc: "Text at which the reply ends.", type: either(TEXT, listOf(TEXT)) },
  check: { doc: "A condition that the parsed reply, `it`, must meet.", type: BOOL },
  retries: {
    doc: "How often to ask again, with the complaint, after a reply fails its type or check.",
    type: INT,
    default: DEFAULT_RETRIES,
  },
  format: {
    doc:
      '"hint" appends a line that describes a non-text type; "schema" also constrains the ' +
      'reply where the model can; "none" sends the text alone.',
    type: oneOf("hint", "schema", "none"),
    default: "hint",
  },
} satisfies Record<string, Option>;

/** All but `id` are defaults for the prompts that use the model. */
export const MODEL_OPTIONS = {
  id: { doc: 'The model, as "provider/name". The run\'s model by default.', type: TEXT },
  temperature: PROMPT_OPTIONS.temperature,
  max_tokens: PROMPT_OPTIONS.max_tokens,
  system: PROMPT_OPTIONS.system,
  stop: PROMPT_OPTIONS.stop,
} satisfies Record<string, Option>;

export const BUDGET_OPTIONS = {
  calls: { doc: "The most model calls, cached ones included.", type: INT },
  tokens: { doc: "The most tokens, sent and received.", type: INT },
  usd: { doc: "The most dollars. The model's price must be known.", type: NUMBER },
  seconds: { doc: "The longest that a run may take.", type: NUMBER },
} satisfies Record<string, Option>;
