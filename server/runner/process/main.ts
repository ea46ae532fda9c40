import { serveRuns } from "./serve.js";

serveRuns();
