// The process that a debugged run lives in.
import { messageOf } from "../protocol/text.js";
import { serveRuns } from "../runner/process/serve.js";
import type { FromDebuggee, ToDebuggee } from "./messages.js";
import { Stepper } from "./stepper.js";

const stepper = new Stepper((event) => parent.send(event));
const parent = serveRuns<ToDebuggee, FromDebuggee>({ debugger: stepper, onMessage: respond });

async function respond({ id, method, args }: ToDebuggee): Promise<void> {
  try {
    const result: unknown = await Reflect.apply(stepper[method], stepper, args);
    parent.send({ type: "debug-response", id, result });
  } catch (error) {
    parent.send({ type: "debug-response", id, error: messageOf(error) });
  }
}
