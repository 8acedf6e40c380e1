import { expect, test } from "vitest";
import {
  cidrContains,
  formatCidr,
  formatIp,
  networkAddress,
  parseCidr,
  parseIp,
  parseLegacyCidr,
  parseLegacyIp,
} from "../../src/kube/values/ip.ts";

test.each([
  ["10.0.0.1", "10.0.0.1", "10.0.0.1"],
  ["010.0.0.1", undefined, "10.0.0.1"],
  ["::", "::", "::"],
  ["2001:DB8:0:0:1:0:0:1", "2001:db8::1:0:0:1", "2001:db8::1:0:0:1"],
  ["1:0:0:2:0:0:0:3", "1:0:0:2::3", "1:0:0:2::3"],
  ["1:2:3:4:5:6:7::", "1:2:3:4:5:6:7:0", "1:2:3:4:5:6:7:0"],
  ["::00001", undefined, "::1"],
  ["::ffff:102:304", "::ffff:1.2.3.4", "1.2.3.4"],
  ["64:ff9b::1.2.3.4", "64:ff9b::102:304", "64:ff9b::102:304"],
])("reads the address %s", (text, strict, legacy) => {
  const read = [parseIp(text), parseLegacyIp(text)];
  expect(read.map((ip) => ip && formatIp(ip))).toEqual([strict, legacy]);
});

test.each([
  "",
  "1.2.3",
  "1.2.3.4.5",
  "1.2.3.256",
  "1.2.3.4\n",
  "+1.2.3.4",
  ":::",
  "1::2::3",
  ":1::",
  "1:2:3:4:5:6:7",
  "1:2:3:4::5:6:7:8",
  "1.2.3.4::",
  "::10000",
  "fe80::1%eth0",
])("refuses the address %j in both forms", (text) => {
  expect([parseIp(text), parseLegacyIp(text)]).toEqual([undefined, undefined]);
});

test.each([
  ["10.0.0.1/8", "10.0.0.1/8", "10.0.0.1/8"],
  ["10.0.0.0/08", undefined, "10.0.0.0/8"],
  ["::ffff:10.0.0.0/104", "::ffff:10.0.0.0/104", "10.0.0.0/8"],
  ["10.0.0.0/33", undefined, undefined],
  ["10.0.0.0/", undefined, undefined],
  ["10.0.0.0", undefined, undefined],
])("reads the range %s", (text, strict, legacy) => {
  const read = [parseCidr(text), parseLegacyCidr(text)];
  expect(read.map((cidr) => cidr && formatCidr(cidr))).toEqual([strict, legacy]);
});

test("clears the bits past a prefix", () => {
  expect(formatIp(networkAddress(parseCidr("10.255.3.4/11")!))).toBe("10.224.0.0");
});

test.each([
  ["10.0.0.0/9", "10.127.0.1", true],
  ["10.0.0.0/9", "10.128.0.1", false],
  ["0.0.0.0/0", "::1", false],
])("%s contains %s: %s", (cidr, ip, want) => {
  expect(cidrContains(parseCidr(cidr)!, parseIp(ip)!)).toBe(want);
});
