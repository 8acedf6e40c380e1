import { createAdmission, createApp, definePlugin } from "postern";
import type { Site } from "./site.ts";

/** Keeps a Site's host within its namespace's domain. A CRD's own rules cannot see the namespace. */
const siteHost = definePlugin({
  name: "site-host",
  match: { kinds: ["example.com/v1/Site"] },
  mutate({ object, request }) {
    (object.spec as Site["spec"]).host ??= `${request.name || "www"}.${request.namespace}.example.com`;
  },
  validate({ object, request, deny }) {
    const domain = `.${request.namespace}.example.com`;
    if (!(object.spec as Site["spec"]).host?.endsWith(domain)) deny(`spec.host must end in ${domain}`);
  },
});

export const webhook = createApp(await createAdmission({ plugins: [siteHost] }));
