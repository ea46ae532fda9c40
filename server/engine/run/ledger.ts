import type { Budget } from "../../protocol/report.js";
import { count, showDollars } from "../../protocol/text.js";
import { LocalFailure } from "../errors.js";

const MEASURES = ["calls", "tokens", "usd"] as const;

export type Spending = Record<(typeof MEASURES)[number], number>;

export const NO_SPENDING: Spending = { calls: 0, tokens: 0, usd: 0 };

interface Claim {
  worstCase: Spending;
  grant: () => void;
  refuse: (failure: LocalFailure) => void;
}

/** Keeps a run within its budget at any concurrency: a call reserves its worst case first. */
export class Ledger {
  /** Set once a call has been refused. From then on, all are. */
  exhaustion?: LocalFailure;
  private readonly spent = { ...NO_SPENDING };
  private readonly reserved = { ...NO_SPENDING };
  private readonly waiting = new Set<Claim>();

  constructor(readonly budget: Budget) {}

  /** Gives a promise only where the call must wait for those in flight. Throws if it can't be. */
  reserve(worstCase: Spending): Promise<void> | undefined {
    if (this.exhaustion) throw this.exhaustion;
    if (this.waiting.size === 0 && !this.exceeded(worstCase)) {
      add(this.reserved, worstCase, 1);
      return undefined;
    }
    return new Promise((grant, refuse) => {
      this.waiting.add({ worstCase, grant, refuse });
      this.serveWaiting();
    });
  }

  settle(worstCase: Spending, actual: Spending): void {
    add(this.reserved, worstCase, -1);
    add(this.spent, actual, 1);
    this.serveWaiting();
  }

  exhaust(message: string): void {
    this.exhaustion ??= new LocalFailure(message, "budget");
    for (const claim of this.waiting) claim.refuse(this.exhaustion);
    this.waiting.clear();
  }

  left(): Budget {
    const left = { ...this.budget };
    for (const measure of MEASURES) {
      const limit = left[measure];
      if (limit !== undefined) left[measure] = limit - this.spent[measure];
    }
    return left;
  }

  private serveWaiting(): void {
    for (const claim of this.waiting) {
      const measure = this.exceeded(claim.worstCase);
      if (measure && this.reserved.calls > 0) return;
      if (measure) return this.exhaust(this.explain(measure, claim.worstCase));
      this.waiting.delete(claim);
      add(this.reserved, claim.worstCase, 1);
      claim.grant();
    }
  }

  private exceeded(worstCase: Spending): keyof Spending | undefined {
    return MEASURES.find((measure) => {
      const total = this.spent[measure] + this.reserved[measure] + worstCase[measure];
      return total > (this.budget[measure] ?? Infinity);
    });
  }

  private explain(measure: keyof Spending, worstCase: Spending): string {
    if (measure === "calls") return `The budget of ${count(this.budget.calls, "call")} is spent.`;
    const show = measure === "usd" ? showDollars : (tokens: number) => count(tokens, "token");
    const limit = this.budget[measure] ?? 0;
    return (
      `The budget of ${show(limit)} has ${show(limit - this.spent[measure])} left, and the next ` +
      `call could take ${show(worstCase[measure])}. Raise it, or lower the prompt's max_tokens.`
    );
  }
}

function add(total: Spending, amount: Spending, sign: 1 | -1): void {
  for (const measure of MEASURES) total[measure] += sign * amount[measure];
}
