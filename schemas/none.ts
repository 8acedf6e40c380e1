import type { SchemaPack } from "../src/schema/pack.ts";

/** Takes index.ts's place in a Worker, whose bundler would otherwise carry every pack. See "imports" in package.json. */
export async function loadPack(version = "1.34"): Promise<SchemaPack> {
  throw new Error(
    `a Worker holds only the schemas that it imports: import "postern/schemas/${version}", and pass that as \`schemas\``,
  );
}
