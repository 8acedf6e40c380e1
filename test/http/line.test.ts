import fc from "fast-check";
import { expect, test } from "vitest";
import { Line, Member } from "../../src/http/load/line.ts";

test("a line holds what a Set would, in the same order, also when emptied while it is gone through", () => {
  const property = fc.property(fc.array(fc.nat(5), { maxLength: 40 }), (picks) => {
    const members = Array.from({ length: 6 }, () => new Member());
    const [line, set] = [new Line(), new Set()];
    const indexes = (all) => Array.from(all, (member: Member) => members.indexOf(member));
    for (const member of picks.map((pick) => members[pick])) {
      const wasThere = set.delete(member);
      expect(line.delete(member)).toBe(wasThere);
      if (!wasThere) for (const each of [line, set]) each.add(member);
      expect([line.size, ...indexes(line)]).toEqual([set.size, ...indexes(set)]);
    }
    for (const member of line) line.delete(member);
    expect([line.size, ...line]).toEqual([0]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
