// Which calls are redirected and where to, and which are stopped. The rules are destinations.py's.
"use strict";

const { workspaceUrls } = require("./scopes.cjs");
const { manyMocks, noMock, unknownClient } = require("./stops.cjs");

const DEFAULT_PORTS = { "http:": 80, "https:": 443 };
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

const [ownUrl, namedBases, variables] = JSON.parse(process.env._MEMOCK_REDIRECT);

/** The URLs that the running code's calls could be meant for. Only one is an answer. */
function candidates() {
  const urls = workspaceUrls();
  return urls.length ? urls : [ownUrl].filter(Boolean);
}

/**
 * Where a request goes, as `{ origin, path }`, or null to leave it alone. One to the mock itself
 * has a destination too, which keeps it away from proxies. It throws if there is nowhere to go.
 */
function destination(origin, path) {
  const place = path.startsWith("/") && parse(origin);
  if (!place) return null;
  if (isAMock(place)) {
    // A program that took its base URL from the environment belongs in its test's workspace too.
    const own = parse(ownUrl);
    const rest = own?.origin === place.origin && after(own.path, path);
    const isForTest = rest && !/^\/(w|_memock)\//.test(rest);
    return isForTest ? onMock(place.host, rest) : { origin: place.origin, path };
  }
  const base = bases().find((base) => covers(base, { ...place, path }));
  return base ? onMock(place.host, after(base.prefix, path)) : null;
}

/** The error for a call that is about to leave, and so was not redirected. Null lets it go. */
function reasonToStop({ host, port, path = "" }) {
  // Every port of this machine would include its databases, and the receiver of webhooks.
  const narrow = bases().filter((base) => base.port || !LOOPBACK.includes(base.host));
  const call = { host, port, path };
  if (!narrow.some((base) => covers(base, call)) || isAMock(call)) return null;
  return candidates().length ? unknownClient(host) : noMock(host);
}

function onMock(host, rest) {
  const urls = candidates();
  if (urls.length !== 1) throw urls.length ? manyMocks(host, urls.length) : noMock(host);
  const { origin, path } = parse(urls[0]);
  return { origin, path: (path + rest).replace(/^(?!\/)/, "/") };
}

function bases() {
  const found = namedBases.map(([host, port, prefix]) => ({ host, port, prefix }));
  // These are read at each call, since an app may load a .env.
  for (const name of variables) {
    const { host, port, hasPort, path } = parse(process.env[name]) ?? {};
    // A test that points the variable at a server of its own means it.
    if (host && !LOOPBACK.includes(host)) {
      found.push({ host, port: hasPort ? port : null, prefix: path });
    }
  }
  return found;
}

function covers(base, { host, port, path }) {
  const isHost = base.host === host.toLowerCase().replace(/\.+$/, "");
  return isHost && (base.port === null || base.port === port) && after(base.prefix, path) !== null;
}

function isAMock({ host, port }) {
  const mocks = [ownUrl, ...candidates()].map(parse);
  return mocks.some((mock) => mock?.host === host && mock.port === port);
}

/** What follows the prefix, or null if the path is not under it. */
function after(prefix, path) {
  const rest = path.slice(prefix.length);
  return path.startsWith(prefix) && /^($|[/?])/.test(rest) ? rest : null;
}

/** Null for what is no URL. */
function parse(url) {
  try {
    const { origin, protocol, hostname, port, pathname } = new URL(url);
    return {
      origin,
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port) || DEFAULT_PORTS[protocol],
      hasPort: Boolean(port),
      path: pathname.replace(/\/+$/, ""),
    };
  } catch {
    return null;
  }
}

module.exports = { candidates, destination, parse, reasonToStop };
