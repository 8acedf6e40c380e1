import { expect, test } from "vitest";
import { didYouMean, suggest } from "../../src/kube/suggest.ts";

const KNOWN = ["image", "imagePullPolicy", "ports", "port", "resources", "tty"];

test.each([
  ["another case", "IMAGE", "image"],
  ["a missing letter", "resource", "resources"],
  ["swapped letters", "iamge", "image"],
  ["two slips in a long name", "imagePulPolcy", "imagePullPolicy"],
  ["the nearer of two", "Port", "port"],
  ["two slips in a short name", "pty2", undefined],
  ["another word", "command", undefined],
  ["the name itself", "tty", undefined],
  ["an empty name", "", undefined],
])("%s: %j suggests %s", (_, name, want) => {
  expect(suggest(name, KNOWN)).toBe(want);
});

test("a very long name is not compared", () => {
  expect(suggest("a".repeat(65), ["A".repeat(65)])).toBeUndefined();
});

test("a suggestion ends a message, and none adds nothing", () => {
  expect([didYouMean("image"), didYouMean(undefined)]).toEqual([' (did you mean "image"?)', ""]);
});
