// Redirects the modules http and https, and so axios, node-fetch, got and their like.
"use strict";

const http = require("node:http");
const https = require("node:https");
const { isIPv6 } = require("node:net");
const { urlToHttpOptions } = require("node:url");
const { destination } = require("./destinations.cjs");
const { replace, replaceArguments } = require("./patching.cjs");

// The caller's agent may lead to a proxy, and so may the global one. These keep no connection open.
const DIRECT = { "http:": new http.Agent(), "https:": new https.Agent() };
const ROUTING = [
  "agent",
  "createConnection",
  "defaultPort",
  "family",
  "host",
  "localAddress",
  "lookup",
];

function patch() {
  for (const name of ["request", "get"]) {
    const send = http[name];
    for (const [protocol, owner] of [
      ["http:", http],
      ["https:", https],
    ]) {
      replace(owner, name, (original, ...args) => {
        const moved = redirected(protocol, args);
        return moved ? send(...moved) : original(...args);
      });
    }
  }
  replaceArguments(http, "ClientRequest", (...args) => redirected("http:", args) ?? args);
}

/** The arguments that send this request to the mock, or null to leave it alone. */
function redirected(protocol, args) {
  const options = optionsOf(args);
  if (!options || options.socketPath || options.method === "CONNECT") return null;
  const route = routeOf(protocol, options);
  if (!route) return null;
  const kept = Object.entries(options).filter(([name]) => !ROUTING.includes(name));
  return [{ ...Object.fromEntries(kept), ...route }, args.find((arg) => typeof arg === "function")];
}

function routeOf(protocol, options) {
  try {
    const moved = destination(...addressOf(protocol, options));
    if (!moved) return null;
    const mock = urlToHttpOptions(new URL(moved.origin));
    const agent = DIRECT[mock.protocol];
    return {
      protocol: mock.protocol,
      hostname: mock.hostname,
      port: mock.port,
      path: moved.path,
      agent,
    };
  } catch (error) {
    // A caller expects a failure to connect as the request's event.
    return { protocol: "http:", createConnection: (_, done) => process.nextTick(done, error) };
  }
}

/** As Node merges them. Null for a URL that Node will refuse. */
function optionsOf([first, second]) {
  const isUrl = typeof first === "string" || (first?.href && first.path === undefined);
  if (!isUrl) return { ...first };
  try {
    return { ...urlToHttpOptions(new URL(first)), ...second };
  } catch {
    return null;
  }
}

/** The origin and the path. A request to a proxy has both in its path. */
function addressOf(protocol, options) {
  const path = String(options.path || "/");
  const [, origin, rest] = /^(https?:\/\/[^/?]+)\/?(.*)$/i.exec(path) ?? [];
  if (origin) return [origin, `/${rest}`];
  const name = options.hostname || options.host || "localhost";
  const host = isIPv6(name) ? `[${name}]` : name;
  const port = options.port || options.defaultPort;
  return [`${options.protocol || protocol}//${host}${port ? `:${port}` : ""}`, path];
}

module.exports = { patch };
