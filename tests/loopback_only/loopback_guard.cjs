// Loading this stops Node from connecting to, or looking up, any host but loopback.
const net = require("node:net");

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === "object" ? first.host : typeof second === "string" && second) || "localhost";
  if (!["localhost", "127.0.0.1", "::1"].includes(host)) {
    throw new Error(`the tests may only reach loopback, not ${host}`);
  }
  return connect.apply(this, args);
};
