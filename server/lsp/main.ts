// The entry that the extension forks. Its command line names the transport.
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.js";

serve(createConnection());
