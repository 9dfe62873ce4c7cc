// Redirects fetch, and all else that undici sends.
//
// A process can hold several copies of undici: Node's own, npm's, and those in a bundle or a test
// runner's sandbox. In each, a request passes an Agent, even on its way to a proxy, and an Agent is
// an EventEmitter. So each copy is found when it makes its first one.
"use strict";

const EventEmitter = require("node:events");
const { destination, parse } = require("./destinations.cjs");
const { replace } = require("./patching.cjs");

const AGENT = /^_?Agent\$?\d*$/; // a bundler may add to the name
const patched = new WeakSet();

function patch() {
  const { init } = EventEmitter;
  EventEmitter.init = function (...args) {
    if ("dispatch" in this && AGENT.test(this.constructor.name)) patchAgent(this.constructor);
    return init.apply(this, args);
  };
  findEarlierCopies();
}

function patchAgent(Agent) {
  const { dispatch, close, destroy } = Agent.prototype;
  // Other libraries have an Agent that dispatches too.
  if (patched.has(Agent) || !(dispatch && close && destroy)) return;
  patched.add(Agent);
  let direct;
  replace(Agent.prototype, "dispatch", (original, options, handler) => {
    const moved = !options?.upgrade && destination(options?.origin, String(options?.path));
    if (!moved) return original(options, handler);
    // The caller's agent may lead to a proxy.
    direct ??= new Agent();
    // With no servername, undici would name the connection after the request's Host header.
    const servername = parse(moved.origin).host;
    return dispatch.call(direct, { ...options, ...moved, servername }, handler);
  });
}

/** NODE_USE_ENV_PROXY or an earlier --require may have set a dispatcher. Its like has an Agent. */
function findEarlierCopies() {
  for (const key of Object.getOwnPropertySymbols(globalThis)) {
    if (!key.description?.startsWith("undici.globalDispatcher.")) continue;
    try {
      new globalThis[key].constructor({ uri: "http://localhost" }); // a ProxyAgent needs one
    } catch {
      // Its calls to the redirected hosts are stopped at the socket.
    }
  }
}

module.exports = { patch };
