// One server: what all of its models, and all the runs that use them, have in common.
import { FatalError } from "../../engine/errors.js";
import type { ModelSettings } from "../../protocol/run-messages.js";
import { isRecord } from "../../protocol/values.js";
import type { Provider } from "../providers.js";
import { Gate } from "../remote/gate.js";
import { RetryPolicy, Setback } from "../remote/retry.js";
import { addressOf, cureForSilence, type Address } from "./address.js";
import { Complaint } from "./complaint.js";
import { Connection } from "./connection.js";
import { diagnoseAccess, diagnoseRest } from "./diagnose.js";
import { hideKey } from "./secrecy.js";

const LISTING_TIMEOUT_MS = 8000;

export class Endpoint {
  readonly address: Address;
  readonly connection: Connection;
  readonly gate: Gate;
  readonly policy: RetryPolicy;

  constructor(provider: Provider, settings: ModelSettings) {
    this.address = addressOf(provider, settings);
    this.connection = new Connection(this.address);
    this.gate = new Gate(Math.max(1, settings.concurrency ?? provider.concurrency));
    this.policy = new RetryPolicy(this.gate, cureForSilence(this.address));
  }

  /** The names of its models, sorted. Fails with a `FatalError` that says what to do. */
  async list(): Promise<string[]> {
    const { address } = this;
    const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
    try {
      const body = await this.connection.listModels(signal);
      const rows = isRecord(body) ? body.data : body;
      const ids = (Array.isArray(rows) ? rows : []).map((row) => isRecord(row) && row.id);
      // Gemini lists its models under a prefix that requests do without.
      const prefix = address.provider.name === "gemini" ? /^models\// : "";
      const names = ids.filter((id) => typeof id === "string").map((id) => id.replace(prefix, ""));
      return names.map((name) => hideKey(name, address.key, "reply")).sort();
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      const verdict = signal.aborted
        ? new Setback("stalled", `${address.title} did not list its models in time.`)
        : (diagnoseAccess(error, address) ?? diagnoseRest(error, address));
      const cure = verdict instanceof Setback ? ` ${cureForSilence(address)}` : "";
      throw new FatalError(verdict.message + cure);
    }
  }
}
