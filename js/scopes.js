// Tells the redirect of `memock run` which workspace the running code belongs to.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const { subscribe } = require("node:diagnostics_channel");

const running = new AsyncLocalStorage();
const opened = new Set();
const startingEnvironment = { ...process.env };

// Code in no scope, such as a server that a hook started, may mean any workspace that is open.
subscribe("memock:workspaces", ({ urls }) => {
  const own = running.getStore();
  urls.push(...(own ? [own] : opened));
});

/** Under `memock run`, tests count on the redirect, and without it would call the vendor. */
function checkRedirect() {
  const { _MEMOCK_REDIRECT, NODE_OPTIONS = "" } = startingEnvironment;
  if (_MEMOCK_REDIRECT && !NODE_OPTIONS.includes("preload.cjs")) {
    const advice = 'add to it instead, as in NODE_OPTIONS="$NODE_OPTIONS --no-warnings"';
    throw new Error(`memock: NODE_OPTIONS was replaced, so nothing is redirected; ${advice}`);
  }
}

module.exports = {
  checkRedirect,
  open: (url) => opened.add(url),
  close: (url) => opened.delete(url),
  run: (url, action) => running.run(url, action),
};
