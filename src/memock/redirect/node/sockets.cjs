// Stops any other client, since it would reach the vendor.
"use strict";

const { Socket } = require("node:net");
const { DEFAULT_PORTS, objection, parse } = require("./destinations.cjs");
const { replace } = require("./patching.cjs");

const TO_A_PROXY = /^(?:CONNECT (\S+)|[A-Z]+ (https?:\/\/\S+)) HTTP\/1/;
const LONGEST_START = 4096;

function patch() {
  replace(Socket.prototype, "connect", function (connect, ...args) {
    const [first, second] = args.flat();
    const options = typeof first === "object" ? first : { port: first, host: second };
    // A client that has looked the address up still names the host to TLS.
    const names = [options?.host, this.encrypted && options?.servername].filter(
      (name) => typeof name === "string",
    );
    const error = names.map((name) => objection(name, Number(options.port))).find(Boolean);
    if (!error) {
      watchWrites(this);
      return connect(...args);
    }
    // As while a name is looked up: writes wait, and the caller has time to listen for the error.
    this.connecting = true;
    process.nextTick(() => this.destroy(error));
    return this;
  });
}

/** A connection to a proxy shows where it leads only by what is written to it. */
function watchWrites(socket) {
  if (Object.hasOwn(socket, "_write")) return;
  replace(socket, "_write", (write, data, encoding, done) => {
    const error = objectionTo(data);
    return error ? done(error) : write(data, encoding, done);
  });
  replace(socket, "_writev", (write, pieces, done) => {
    const error = objectionTo(pieces[0]?.chunk);
    return error ? done(error) : write(pieces, done);
  });
}

function objectionTo(data) {
  const start = Buffer.isBuffer(data) ? data.toString("latin1", 0, LONGEST_START) : data;
  if (typeof start !== "string") return null;
  const [, tunnel, url] = TO_A_PROXY.exec(start) ?? [];
  const place = (tunnel || url) && parse(url ?? `https://${tunnel}`);
  return place ? objection(place.host, place.port ?? DEFAULT_PORTS[place.protocol]) : null;
}

module.exports = { patch };
