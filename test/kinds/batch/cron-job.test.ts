import { describe } from "vitest";
import { cronJob } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(cronJob).at("spec");

describe("a CronJob", () => {
  const job = spec.at(".jobTemplate.spec");
  spec.admits(
    "the least one, with defaults",
    {},
    {
      ".concurrencyPolicy": "Allow",
      ".suspend": false,
      ".successfulJobsHistoryLimit": 3,
      ".failedJobsHistoryLimit": 1,
      ".jobTemplate.spec.backoffLimit": undefined,
    },
  );
  spec.admits("a name of 52 characters", { "metadata.name": "a".repeat(52) });
  spec.refuses("a name of 53", { "metadata.name": "a".repeat(53) }, "metadata.name Invalid");
  spec.refuses("an unknown concurrencyPolicy", { ".concurrencyPolicy": "Queue" }, ".concurrencyPolicy NotSupported");
  spec.refuses("a negative deadline", { ".startingDeadlineSeconds": -1 }, ".startingDeadlineSeconds Invalid");
  job.refuses("a selector", { ".selector": {} }, ".selector Invalid");
  job.refuses("manualSelector", { ".manualSelector": true }, ".manualSelector NotSupported");
  job.refuses("a faulty Job", { ".parallelism": -1 }, ".parallelism Invalid");
  job.updating().admits("a new image", { ".template.spec.containers[0].image": "web:2" }, { "metadata.generation": 2 });
});

describe("schedules", () => {
  const sound = [
    "*/5 0-6,22 1 JAN-mar sun",
    "0 0 ? * ?",
    "5/10 * * * *",
    "*/100 * * * *",
    "0 0 31 2 *",
    " 0  0 * * * ",
    "1,,2 * * * *",
    "@daily",
    "@every 1h30m",
    "@every -1s",
  ];
  const faulty = [
    "* * * *",
    "0 * * * * *",
    "60 * * * *",
    "0 0 0 * *",
    "0 0 * * 7",
    "5-1 * * * *",
    "*/0 * * * *",
    "0 0 L * *",
    "0 0 * * MON#1",
    "@reboot",
    "@Daily",
    "@every 1d",
    " @daily",
    "TZ=UTC 0 0 * * *",
    "CRON_TZ=UTC @daily",
  ];
  for (const schedule of sound) spec.admits(`"${schedule}"`, { ".schedule": schedule });
  for (const schedule of faulty) spec.refuses(`"${schedule}"`, { ".schedule": schedule }, ".schedule Invalid");
  spec.refuses("none", { ".schedule": "" }, ".schedule Required");
});

describe("time zones", () => {
  const sound = [
    "UTC",
    "Etc/GMT+5",
    "Europe/Kyiv",
    "Asia/Kolkata",
    "America/Argentina/Buenos_Aires",
    "America/Port-au-Prince",
    "EST5EDT",
    "Japan",
    "GB",
    "CET",
    "Factory",
  ];
  const faulty = [
    "",
    "Local",
    "utc",
    "Europe/paris",
    "Europe/PARIS",
    "Asia/kolkata",
    "Mars/Olympus",
    "PST",
    "+01:00",
    "GMT+1",
    "Europe/../UTC",
  ];
  for (const zone of sound) spec.admits(zone, { ".timeZone": zone });
  for (const zone of faulty) spec.refuses(`"${zone}"`, { ".timeZone": zone }, ".timeZone Invalid");
});
