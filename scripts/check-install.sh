#!/usr/bin/env bash
# Installs the last commit from a git URL, and uses its command, its exports and its types. It needs the npm registry.
# The guides' test installs the tarball.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo '{ "private": true, "type": "module" }' >package.json
npm install --silent --prefer-offline --no-audit --no-fund "git+file://$root"

cp -r "$root/examples/quickstart/." .
status=0
npx --no-install postern check manifests >report.txt || status=$?
[[ $status == 1 ]] && grep -q 'at most 10 replicas' report.txt || { cat report.txt; exit 1; }

cat >use.ts <<'TS'
import { createAdmission, definePlugin } from "postern";

const typed = definePlugin({
  name: "typed",
  match: { kinds: ["v1/Service"] },
  validate({ object, deny }) {
    // @ts-expect-error a Service has no containers
    if (!object.spec.containers) deny(`type ${object.spec.type}`);
  },
});
const object = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } };
const result = await (await createAdmission({ plugins: [typed] })).admit({ object });
if (result.allowed || result.status.message !== "typed: type ClusterIP") throw new Error(JSON.stringify(result));
TS
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2023 use.ts
node use.js
echo "It works when installed from a git URL."
