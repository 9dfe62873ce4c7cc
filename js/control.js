// Finds the mock, and calls its control API.
"use strict";

const http = require("node:http");
const https = require("node:https");
const { URL } = require("node:url");

const HOW_TO_START =
  "Run the tests under memock, as in `memock run -- npm test`, or start `memock serve` and put" +
  " its URL in MEMOCK_URL";

class Control {
  #key;

  /** From the options, or else the environment. Only `memock run` and pytest set _MEMOCK_KEY. */
  static find({ url, apiKey }) {
    const { MEMOCK_URL, MEMOCK_API_KEY, _MEMOCK_KEY } = process.env;
    if (!(url || MEMOCK_URL)) throw new Error(`memock: there is no mock. ${HOW_TO_START}`);
    const key = apiKey || (!url && _MEMOCK_KEY) || MEMOCK_API_KEY?.trim().split(/\s+/)[0];
    return new Control(serverUrl(url || MEMOCK_URL), key || "memock-placeholder");
  }

  constructor(url, key) {
    this.url = url;
    this.#key = key;
  }

  get key() {
    return this.#key;
  }

  workspace(name) {
    return new Control(`${this.url}/w/${name}`, this.#key);
  }

  /** `route` leaves out /_memock: "POST /faults". */
  async call(route, body) {
    const [method, path] = route.split(" ");
    const { status, text } = await this.#send(method, path, JSON.stringify(body));
    const reply = parsed(text);
    if (status === 200 && reply) return reply;
    if (typeof reply?.error !== "string") {
      throw new Error(`memock: ${this.url} answered ${status}, and is no mock. ${HOW_TO_START}`);
    }
    const advice = status === 401 ? "; set the option apiKey, or MEMOCK_API_KEY" : "";
    throw new Error(`memock: ${inKitsWords(reply.error)}${advice}`);
  }

  /** Not with fetch, which tests often replace, and with an agent that knows no proxy. */
  #send(method, path, data = "") {
    const transport = this.url.startsWith("https:") ? https : http;
    const headers = {
      Authorization: `Bearer ${this.#key}`,
      "Content-Type": "application/json",
      "Content-Length": Buffer.byteLength(data),
    };
    return new Promise((resolve, reject) => {
      const fail = ({ code, message }) =>
        reject(
          new Error(`memock: no answer from ${this.url} (${code ?? message}). ${HOW_TO_START}`),
        );
      const options = { method, headers, agent: new transport.Agent() };
      const request = transport.request(`${this.url}/_memock${path}`, options, (response) => {
        let text = "";
        response.setEncoding("utf8").on("data", (piece) => (text += piece));
        response.on("end", () => resolve({ status: response.statusCode, text })).on("error", fail);
      });
      request.on("error", fail).end(data);
    });
  }
}

/** Under pytest, MEMOCK_URL names a workspace. No message repeats the text: it may hold a password. */
function serverUrl(text) {
  if (/^https?:\/\//i.test(text)) {
    try {
      const { origin, pathname } = new URL(text);
      return origin + pathname.replace(/(\/w\/[^/]+)?\/*$/, "");
    } catch {
      // It is refused below.
    }
  }
  throw new TypeError("memock: the mock's URL must look like http://127.0.0.1:8765");
}

/** A refused field is named as the kit's options spell it: rateLimit, not rate_limit. */
function inKitsWords(error) {
  const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return error.replace(/^request body: (\w+)(?=: )/, (_, name) => camelCase(name));
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

module.exports = { Control };
