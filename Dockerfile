# The first needs Node, npm and a shell; the second only `node` on its PATH, with the same C library.
ARG BUILD_IMAGE=node:24-slim
ARG RUNTIME_IMAGE=node:24-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /postern
ENV npm_config_ignore_scripts=true npm_config_audit=false npm_config_fund=false
COPY . .
# A checkout has sources to build. The installed package lacks only its dependencies, for this platform.
RUN if [ -d src ]; then npm ci && npx tsx scripts/build.ts && npm prune --omit=dev; \
    else cp dist/lock.json package-lock.json && npm ci --omit=dev; fi

FROM ${RUNTIME_IMAGE}
# From here a plugin in any folder can import "postern".
COPY --from=build /postern/node_modules /node_modules/postern/node_modules
COPY --from=build /postern/dist /node_modules/postern/dist
COPY --from=build /postern/package.json /postern/LICENSE /node_modules/postern/
# Nothing is written, so the root file system can be read-only.
ENV NODE_ENV=production
USER 65532:65532
EXPOSE 8443 9090
ENTRYPOINT ["node", "/node_modules/postern/dist/postern.js"]
CMD ["--help"]
