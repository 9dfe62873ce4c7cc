// Which test's workspace the running code belongs to. The test kit says so, through `scopes`.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const { channel } = require("node:diagnostics_channel");
const { getEnvironmentData, setEnvironmentData } = require("node:worker_threads");

const PARENTS_URLS = "memock:workspaces";

let inherited;
const running = new AsyncLocalStorage();
const opened = new Set();

/** A kit of another release may call these. */
const scopes = {
  open: (url) => opened.add(url),
  close: (url) => opened.delete(url),
  run: (url, action) => running.run(url, action),
};

// Unlike a global, a channel reaches into a test runner's sandbox. It lasts only while it is held.
const kits = channel("memock:scopes");

function offerToKits() {
  kits.subscribe((question) => (question.scopes = scopes));
}

/** Code in no scope, such as a server that a hook started, may mean any that is open. */
function workspaceUrls() {
  inherited ??= getEnvironmentData(PARENTS_URLS) ?? []; // a worker has it only after the preload
  const own = running.getStore();
  return own ? [own] : [...(opened.size ? opened : inherited)];
}

/** A worker that shares our environment cannot be given its workspace in a variable. */
function handToNextWorker(isShared) {
  const urls = workspaceUrls();
  setEnvironmentData(PARENTS_URLS, isShared ? urls : []);
}

module.exports = { handToNextWorker, offerToKits, workspaceUrls };
