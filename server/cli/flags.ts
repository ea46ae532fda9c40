// The flags that commands share, and what they mean.
import { InvalidArgumentError, Option, type Command } from "commander";
import type { Budget } from "../protocol/report.js";
import type { RunSpec } from "../protocol/run-messages.js";
import { settingsFromEnvironment } from "../runner/environment.js";

export interface ArgumentFlags {
  entry?: string;
  input?: string[];
  set?: string[];
}

export interface SettingFlags {
  model?: string;
  baseUrl?: string;
  concurrency?: number;
  seed?: number;
  fresh?: boolean;
  offline?: boolean;
  thrifty?: boolean;
  store?: string;
  save?: boolean;
  maxCalls?: number;
  maxTokens?: number;
  maxUsd?: number;
  maxSeconds?: number;
  json?: boolean;
}

export type RunFlags = ArgumentFlags & SettingFlags;

/** For a flag that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^-?\d+([_,]\d{3})*$/.test(text) ? Number(text.replace(/[_,]/g, "")) : NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function amount(text: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give a number, such as 2 or 0.5.");
}

function address(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give a full address, such as http://localhost:8080/v1.");
}

/** Every shared flag, by the name that its value goes under. */
function sharedFlags(): Record<keyof RunFlags, Option> {
  const flag = (syntax: string, help: string) => new Option(syntax, help);
  const count = wholeNumberFrom(0);
  return {
    input: flag("--input <NAME=VALUE>", "an input: JSON, plain text, or @path").argParser(collect),
    set: flag("--set <PARAM=VALUE>", "override a param").argParser(collect),
    entry: flag("--entry <NAME>", "the topology or prompt to run, in place of main"),
    model: flag("--model <PROVIDER/NAME>", "the model, or dry (default: $THICKET_MODEL)"),
    baseUrl: flag("--base-url <URL>", "an OpenAI-compatible server").argParser(address),
    concurrency: flag("--concurrency <N>", "requests at once").argParser(wholeNumberFrom(1)),
    seed: flag("--seed <N>", "another seed draws other samples (default: 0)").argParser(count),
    fresh: flag("--fresh", "draw anew, whatever is cached").conflicts("offline"),
    offline: flag("--offline", "use cached replies only"),
    thrifty: flag("--thrifty", "stop sampling once no reply could change a choice"),
    maxCalls: flag("--max-calls <N>", "cap the calls").argParser(count),
    maxTokens: flag("--max-tokens <N>", "cap the tokens").argParser(count),
    maxUsd: flag("--max-usd <DOLLARS>", "cap the cost").argParser(amount),
    maxSeconds: flag("--max-seconds <N>", "cap the time").argParser(amount),
    store: flag("--store <DIR>", "where runs and replies are kept (default: .thicket)"),
    save: flag("--no-save", "leave no trace in the store"),
    json: flag("--json", "print one JSON object"),
  };
}

export function addFlags(command: Command, names: (keyof RunFlags)[]): Command {
  const flags = sharedFlags();
  for (const name of names) command.addOption(flags[name]);
  return command;
}

/** All the flags of a command that runs, but for those that it has no use for or gives itself. */
export function addRunFlags(command: Command, except: (keyof RunFlags)[] = []): Command {
  const names = Object.keys(sharedFlags()) as (keyof RunFlags)[];
  const wanted = names.filter((name) => !except.includes(name));
  return addFlags(command, wanted);
}

/** The flags over the environment's defaults. `argumentsOf` gives the inputs and params. */
export function settingsOf(flags: SettingFlags): Omit<RunSpec, "file"> {
  const { baseUrl, concurrency, seed, fresh, offline, thrifty, store, save } = flags;
  const defaults = settingsFromEnvironment();
  return {
    ...defaults,
    // The default names a provider's model, which another server would not know.
    model: flags.model ?? (baseUrl ? undefined : defaults.model),
    baseUrl,
    concurrency,
    seed,
    fresh,
    offline,
    thrifty,
    store,
    save,
    budget: budgetOf(flags),
  };
}

function budgetOf({ maxCalls, maxTokens, maxUsd, maxSeconds }: SettingFlags): Partial<Budget> {
  const caps = { calls: maxCalls, tokens: maxTokens, usd: maxUsd, seconds: maxSeconds };
  return Object.fromEntries(Object.entries(caps).filter(([, cap]) => cap !== undefined));
}
