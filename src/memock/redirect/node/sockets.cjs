// Stops any other client, since it would reach the vendor.
"use strict";

const { Socket } = require("node:net");
const { parse, reasonToStop } = require("./destinations.cjs");
const { replace } = require("./patching.cjs");

const REQUEST_LINE = /^([A-Z]+) (\S+) HTTP\/1/;
const LONGEST_LINE = 4096;

function patch() {
  replace(Socket.prototype, "connect", function (connect, ...args) {
    const peer = peerOf(...args.flat());
    // A client that has looked the address up still names the host to TLS.
    const named = this.encrypted && peer.servername ? { ...peer, host: peer.servername } : peer;
    const error = reasonToStop(peer) ?? reasonToStop(named);
    if (!error) {
      watchWrites(this, named);
      return connect(...args);
    }
    // As while a name is looked up: writes wait, and the caller has time to listen for the error.
    this.connecting = true;
    process.nextTick(() => this.destroy(error));
    return this;
  });
}

function peerOf(first, second) {
  const { host, port, servername } =
    Object(first) === first ? first : { port: first, host: second };
  return { host: typeof host === "string" ? host : "localhost", port: Number(port), servername };
}

/** Only a request's first line shows its path, or where a proxy is to take it. */
function watchWrites(socket, peer) {
  if (Object.hasOwn(socket, "_write")) return;
  replace(socket, "_write", (write, data, encoding, done) => {
    const error = reasonNotToWrite(data, peer);
    return error ? done(error) : write(data, encoding, done);
  });
  replace(socket, "_writev", (write, pieces, done) => {
    const error = reasonNotToWrite(pieces[0]?.chunk, peer);
    return error ? done(error) : write(pieces, done);
  });
}

function reasonNotToWrite(data, peer) {
  const start = Buffer.isBuffer(data) ? data.toString("latin1", 0, LONGEST_LINE) : data;
  const [, method, target] = (typeof start === "string" && REQUEST_LINE.exec(start)) || [];
  if (!target) return null;
  if (target.startsWith("/")) return reasonToStop({ ...peer, path: target });
  const call = parse(method === "CONNECT" ? `https://${target}` : target);
  return call && reasonToStop(call);
}

module.exports = { patch };
