// Finds the redirect of `memock run`, which is told which workspace each call is meant for.
"use strict";

const { channel } = require("node:diagnostics_channel");

const NONE = { open() {}, close() {}, run: (_, action) => action() };

function findScopes() {
  const question = {};
  channel("memock:scopes").publish(question);
  // Under `memock run`, tests count on the redirect, and without it would call the vendor.
  if (!question.scopes && process.env._MEMOCK_REDIRECT) {
    const advice = 'add to it instead, as in NODE_OPTIONS="$NODE_OPTIONS --no-warnings"';
    throw new Error(`memock: NODE_OPTIONS was replaced, so nothing is redirected; ${advice}`);
  }
  return question.scopes ?? NONE;
}

module.exports = { findScopes };
