// Fuzzes for longer than the tests do: npm run fuzz -- [SECONDS] [FIRST_SEED]
import { fuzz, SOURCES } from "./fuzzer.ts";

const ROUND = 1000;
const [seconds = 600, firstSeed = 1] = process.argv.slice(2).map(Number);
const end = Date.now() + seconds * 1000;

let [tried, compiled] = [0, 0];
for (let seed = firstSeed; Date.now() < end; seed++) {
  for (const write of Object.values(SOURCES)) {
    compiled += fuzz(write, seed, ROUND);
    tried += ROUND;
  }
  console.log(`seed ${seed}: ${tried} expressions so far, of which ${compiled} compiled and ran`);
}
