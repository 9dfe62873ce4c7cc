// Turns the kit's arguments into the control API's bodies. The server judges their values.
"use strict";

const { readFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");
const { TextDecoder, types } = require("node:util");

const OPTIONS =
  "fixture seed generate clock ingest rateLimit episodeQuota webhook webhookSecret strict url apiKey";
const FAULT =
  "path method operation times probability status retryAfter body contentType delay connection afterCommit";

function workspaceBody(options) {
  checkNames(options, OPTIONS, "option");
  const { fixture, seed, generate, clock, ingest, webhook, webhookSecret } = options;
  return {
    fixtures: [fixture ?? []].flat().map(fixtureBody),
    seed,
    generate,
    clock: timeText(clock),
    ingest: ingestion(ingest),
    rate_limit: options.rateLimit,
    episode_quota: options.episodeQuota,
    webhook: webhook || webhookSecret ? { url: webhook, secret: webhookSecret } : undefined,
  };
}

function faultBody(fault) {
  checkNames(fault, FAULT, "fault field");
  const { retryAfter, contentType, afterCommit, ...rest } = fault;
  return { ...rest, retry_after: retryAfter, content_type: contentType, after_commit: afterCommit };
}

/** A file goes as its text, so that the server parses it and can name the line of a mistake. */
function fixtureBody(fixture) {
  const file = fixture?.protocol === "file:" ? fileURLToPath(fixture.href) : fixture;
  if (typeof file !== "string") return fixture;
  try {
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) };
  } catch (error) {
    throw new Error(`memock: cannot read ${file}: ${error.message}`);
  }
}

/** As JSON, an invalid Date would be null, which asks for the wall clock. */
function timeText(time) {
  return types.isDate(time) ? (time.toJSON() ?? String(time)) : time;
}

function ingestion(ingest) {
  if (typeof ingest === "number") return { mode: "delayed", seconds: ingest };
  if (ingest == null) return undefined;
  if (ingest === "instant" || ingest === "held") return { mode: ingest };
  throw new TypeError('memock: ingest must be "instant", "held" or a number of seconds');
}

function checkNames(given, names, kind) {
  const known = names.split(" ");
  if (!given || typeof given !== "object") {
    throw new TypeError(`memock: expected an object, with any of ${known.join(", ")}`);
  }
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown)
    throw new TypeError(`memock: there is no ${kind} ${unknown}; use ${known.join(", ")}`);
}

module.exports = { faultBody, fixtureBody, timeText, workspaceBody };
