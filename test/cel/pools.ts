const words = (text: string) => text.trim().split(/\s+/);
const quoted = (texts: string[]) => texts.map((text) => JSON.stringify(text));

/** Text at the edges of what each function reads. */
const TEXTS = {
  plain: quoted([
    ...words("a b ab abab A,b,,c é 😀a😀 -a a- a.b a/b a_b true T 0 10 -1 +5 1.5 1e3 0x1F NaN YQ=="),
    "",
    " a\t",
  ]),
  pattern: quoted([
    "",
    ...words(String.raw`a ^a a* b? [a-z]+ \d+ (?i)AB . \pL ^$ (a|b)$ \b ( a{2,1} (?=a) [[:alpha:]] \z`),
  ]),
  template: quoted(words("%s %d %f %.2f %.0f %e %.3e %x %X %o %b %% %s-%s %q %")),
  zone: quoted([
    "",
    ...words("UTC Europe/Paris America/St_Johns Asia/Kolkata +05:30 -00:30 02:00 25:00 utc Mars/Base"),
  ]),
  duration: quoted(words("0 1s -1.5s 1h30m 90m 1ns 999ms .5h 1us 2562047h -2562047h 1d 1 +3m 1h-1m")),
  timestamp: quoted(
    words(`2024-02-29T12:34:56Z 2023-12-31T23:59:59.999999999Z 2024-03-31T01:30:00+05:30 1969-12-31T23:59:59.5Z
      0001-01-01T00:00:00Z 9999-12-31T23:59:59Z 2023-02-29T00:00:00Z 2024-01-01 2024-01-01t00:00:00z`),
  ),
  url: quoted(
    words(`https://example.com https://u:p@example.com:8443/a%20b/c?x=1&x=2&y#f /path /a?b=%zz http://[::1]:80/ example.com
      mailto:a@example.com HTTP://EXAMPLE.com/é //host/p http://host:port http:// * https://example.com/a#b?c /%2F`),
  ),
  ip: quoted(
    words(`10.0.0.1 127.0.0.1 0.0.0.0 255.255.255.255 224.0.0.1 169.254.1.1 010.0.0.1 1.2.3 :: ::1 fe80::1 ff02::1
      2001:DB8::1 2001:db8:0:0:1:0:0:1 ::ffff:1.2.3.4 ::1.2.3.4 fe80::1%eth0`),
  ),
  cidr: quoted(
    words("10.0.0.0/8 10.0.0.1/8 10.0.0.1/32 0.0.0.0/0 10.0.0.0/33 10.0.0.0/08 ::/0 2001:db8::1/32 ::1/128 10.0.0.0"),
  ),
  quantity: quoted(
    words(`0 1 -1 500m 1000m 1.5 1.0 1k 1Ki 1.5Gi 0.1Mi 1e3 1E-3 1n 0.1n 8Ei 9223372036854775807 9223372036854775808 10E
      100M +1 1. .5 1K Mi 1e 5000000000000m`),
  ),
  semver: quoted(
    words(`1.2.3 0.0.0 1.2.3-alpha 1.2.3-alpha.1 1.2.3-1 1.2.3-01 1.2.3+build 1.10.0 v1.2.3 1.2 1 01.02.03 1.2-rc v1.0+b
      1.2.3- 1.2.3.4 1..2 v`),
  ),
  format: quoted(words("dns1123Label dns1035LabelPrefix qualifiedName labelValue uri uuid byte date datetime other")),
  named: quoted([
    ...words(`a a- 1a a.b A a/b a/b/c /a _a a_b YQ== YQ 2024-02-29 2023-02-29 2024-01-01T00:00:00Z 2024-01-01t00:00:00z
      123e4567-e89b-12d3-a456-426614174000 123E4567E89B12D3A456426614174000 https://example.com - a.-`),
    "",
    "a".repeat(64),
    `${"a".repeat(64)}_`,
  ]),
};

/** Which pool suits a function's text, by its name and the position among its arguments. */
export function poolFor(name: string, position: number): string[] {
  if (/^(matches|find|findAll)$/.test(name) && position === 1) return TEXTS.pattern;
  if (name === "format") return TEXTS.template;
  if (name === "format.named") return TEXTS.format;
  if (name === "validate") return TEXTS.named;
  if (name.startsWith("get")) return TEXTS.zone;
  return TEXTS[/duration|timestamp|url|cidr|quantity|semver|^ip|ip$/.exec(name.toLowerCase())?.[0] ?? "plain"];
}

export const LITERALS: Record<string, string[]> = {
  bool: ["true", "false"],
  int: words("0 1 2 3 -1 -2 0 1 2 7 0x10 9007199254740993 9223372036854775807 -9223372036854775808"),
  uint: words("0u 1u 2u 7u 9223372036854775808u 18446744073709551615u"),
  double: words("0.0 -0.0 1.0 2.5 -1.5 0.1 1e-7 1234567.891 1e21 9007199254740992.0 9223372036854775808.0 1e308"),
  string: TEXTS.plain,
  bytes: words(String.raw`b'' b'a' b'ab' b'\xff' b'é'`),
};

/** What generated expressions can read as `object.spec`. */
export const SPEC = {
  bool: true,
  int: 3,
  double: 2.5,
  string: "héllo, wörld, and some more text",
  nothing: null,
  list: [1, "a", 2.5, null, [1], { a: 1 }],
  map: { a: { b: 1 } },
};
