#!/usr/bin/env bash
# Builds the Dockerfile from this checkout, and runs the image. The webhook guide's test builds it from the package.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
buildah() { IMAGE_STORE=$work scripts/docker-stand-in.sh "$@"; }

buildah build --tag postern .

# The image's user owns nothing in it: whatever needed to write would fail.
container=$(buildah from --pull-never postern)
read -ra entrypoint <<<"$(buildah inspect --format '{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}' postern)"
cp -r examples/webhook "$work/example"
chmod -R a+rX "$work/example"
buildah run --volume "$work/example:/example:ro" "$container" -- \
  node --input-type=module - "${entrypoint[@]}" <scripts/image-probe.mjs
echo "The image works."
