// The errors for calls that may not leave.
"use strict";

const said = new Set();

/** The line is printed too, since fetch and most SDKs put a message of their own in its place. */
function stopped(host, why) {
  const message = `memock stopped a call to ${host}${why}`;
  if (!said.has(message)) process.stderr.write(`${message}\n`);
  said.add(message);
  return Object.assign(new Error(message), { code: "ERR_MEMOCK_STOPPED" });
}

function unknownClient(host) {
  return stopped(host, " that it cannot redirect; give the client MEMOCK_URL as its base URL");
}

function noMock(host) {
  return stopped(host, ", because no mock is active. Use the memock fixture or marker");
}

function manyMocks(host, count) {
  const advice = "Make it inside withMemock() or mock.run(). A test that timed out stays open";
  return stopped(host, `, because ${count} workspaces are open. ${advice}`);
}

module.exports = { manyMocks, noMock, unknownClient };
