import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlobs, imageNamed, repositoryName } from "../../../src/plugins/images/names.ts";

const DIGEST = `sha256:${"0".repeat(64)}`;

test.each([
  [
    "nginx",
    [
      "nginx:1",
      "library/nginx",
      "docker.io/nginx",
      "Docker.IO/library/nginx",
      `index.docker.io/nginx@${DIGEST}`,
      "registry-1.docker.io:443/nginx",
    ],
    true,
  ],
  ["docker.io/library/nginx:*", ["nginx", `nginx@${DIGEST}`], true],
  ["docker.io/*", ["nginx", "team/app"], true],
  [
    "registry.example/team/*",
    [
      "REGISTRY.example/team/a",
      "registry.example:443/team/a/b",
      "registry.example:0443/team/a",
      "registry.example./team/a",
    ],
    true,
  ],
  ["127.0.0.1:5000/*", ["127.1:5000/a", "127.0.0.1:05000/a"], true],
  ["*/nginx", ["nginx", "docker.io/nginx", "registry.example/nginx"], true],
  ["*", ["nginx", "registry.example:5000/a/b"], true],
  [
    "registry.example/team/*",
    ["registry.example:5000/team/a", "registry.example/teams/a", "registry.example.org/team/a"],
    false,
  ],
  ["*.example.com/app", ["elsewhere.org/a.example.com/app"], false],
  ["team/*", ["Team/app", "registry.example/team/app"], false],
])("%s takes %j: %s", (glob, names, want) => {
  expect(names.map((name) => compileGlobs([glob])(imageNamed(name)))).toEqual(names.map(() => want));
});

test.each([
  "NGINX",
  "a.example/team/../b",
  "a.example//b",
  "a.example/b/",
  " nginx",
  "nginx@md5:00",
  "a.example:99999/b",
])("%j is no image", (name) => expect(imageNamed(name)).toBeUndefined());

test("a name that is read and written again is the same image", () => {
  const part = fc.constantFrom("a", "docker.io", "A.b", "library", "/", "/", ":", "443", ".", "-", "@", "localhost");
  const isStable = (parts) => {
    const image = imageNamed(parts.join(""));
    fc.pre(image !== undefined && /[.:]/.test(image.registry));
    return repositoryName(imageNamed(repositoryName(image))) === repositoryName(image);
  };
  fc.assert(fc.property(fc.array(part, { maxLength: 7 }), isStable), { seed: 1, numRuns: 1000 });
});
