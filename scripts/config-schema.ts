// Prints the JSON Schema of postern.yaml, which editors read: `npm run config-schema` saves it.
import { toJsonSchema } from "@valibot/to-json-schema";
import { configSchema } from "../src/config/schema.ts";

// Rules that span keys have no JSON Schema form: Postern checks them when it loads the file.
const schema = toJsonSchema(configSchema(), { typeMode: "output", ignoreActions: ["check", "raw_check"] });

console.log(JSON.stringify({ ...schema, title: "postern.yaml" }, null, 2));
