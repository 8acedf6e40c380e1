import { chromium } from "playwright-core";
import { program } from "./programs.ts";

// Left alone, Chromium calls its maker's hosts at every start.
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

export function launchChromium() {
  return chromium.launch({ executablePath: program("chromium"), args: [...QUIET, "--disable-gpu", "--no-first-run"] });
}
