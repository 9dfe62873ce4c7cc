// Which URLs are redirected, and where to. The rules are those of destinations.py.
"use strict";

const { channel } = require("node:diagnostics_channel");

const DEFAULT_PORTS = { "http:": 80, "https:": 443 };
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

const [ownUrl, namedBases, variables] = JSON.parse(process.env._MEMOCK_REDIRECT);

// The test kit answers here. Unlike a global, a channel reaches into a test runner's sandbox.
const workspaces = channel("memock:workspaces");

/** The URLs that the running code's calls could be meant for. Only one is an answer. */
function candidates() {
  const question = { urls: [] };
  workspaces.publish(question);
  return question.urls.length ? question.urls : [ownUrl].filter(Boolean);
}

/**
 * Where a call goes, as `{ origin, path }`, or null to leave it alone. A call to the mock itself
 * has a destination too, which keeps it away from proxies. It throws if there is nowhere to go.
 */
function destination(origin, path) {
  const place = parse(origin);
  if (!place || !path.startsWith("/")) return null;
  if (isAMock(place)) {
    // A program that took its base URL from the environment belongs in its test's workspace too.
    const own = parse(ownUrl);
    const rest = own?.origin === place.origin && after(own.prefix, path);
    const isForTest = rest && !/^\/(w|_memock)\//.test(rest);
    return isForTest ? onMock(place.host, rest) : { origin: place.origin, path };
  }
  const port = place.port ?? DEFAULT_PORTS[place.protocol];
  const base = bases().find((b) => isAt(b, place.host, port) && after(b.prefix, path) !== null);
  return base ? onMock(place.host, after(base.prefix, path)) : null;
}

/** The error for a connection whose requests cannot be seen, or null if it may be made. */
function objection(host, port) {
  const isNamed = bases().some((base) => isAt(base, host, port) && !base.prefix);
  if (!isNamed || LOOPBACK.includes(host) || isAMock({ host, port })) return null;
  return candidates().length ? cannotRedirect(host) : hasNoMock(host);
}

function onMock(host, rest) {
  const urls = candidates();
  if (urls.length !== 1) throw urls.length ? hasManyMocks(host, urls.length) : hasNoMock(host);
  const { origin, prefix } = parse(urls[0]);
  return { origin, path: (prefix + rest).replace(/^(?!\/)/, "/") };
}

function bases() {
  const named = namedBases.map(([host, port, prefix]) => ({ host, port, prefix }));
  // They are read at each call, since an app may load a .env. A test that points one at a server
  // of its own means it.
  const set = variables.map((name) => parse(process.env[name] ?? ""));
  return [...named, ...set.filter((base) => base && !LOOPBACK.includes(base.host))];
}

function isAt(base, host, port) {
  return base.host === host.toLowerCase().replace(/\.+$/, "") && (base.port ?? port) === port;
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

function parse(text) {
  try {
    const { origin, protocol, hostname, port, pathname } = new URL(text);
    const host = hostname.replace(/^\[|\]$/g, "");
    return {
      origin,
      protocol,
      host,
      port: port ? +port : null,
      prefix: pathname.replace(/\/+$/, ""),
    };
  } catch {
    return null;
  }
}

const cannotRedirect = (host) =>
  stopped(`${host} that it cannot redirect; give the client MEMOCK_URL as its base URL`);
const hasNoMock = (host) =>
  stopped(`${host}, because no mock is active. Use the memock fixture or marker`);
const hasManyMocks = (host, count) =>
  stopped(
    `${host}, because ${count} workspaces are open. Make it inside withMemock() or mock.run()`,
  );

const said = new Set();

/** The line is printed too, since fetch and most SDKs put a message of their own in its place. */
function stopped(reason) {
  const message = `memock stopped a call to ${reason}`;
  if (!said.has(message)) process.stderr.write(`${message}\n`);
  said.add(message);
  return Object.assign(new Error(message), { code: "ERR_MEMOCK_STOPPED" });
}

module.exports = { DEFAULT_PORTS, candidates, destination, objection, parse };
