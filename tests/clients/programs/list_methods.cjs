// Prints the methods of the npm SDK's client, such as graph.node.getByUserId, one a line.

const { ZepClient } = require("@getzep/zep-cloud");

function list(client, prefix) {
  const { getPrototypeOf, getOwnPropertyDescriptors } = Object;
  for (let type = getPrototypeOf(client); type !== Object.prototype; type = getPrototypeOf(type)) {
    for (const [name, { get }] of Object.entries(getOwnPropertyDescriptors(type))) {
      if (get) list(client[name], `${prefix}${name}.`);
      else if (!name.startsWith("_")) console.log(prefix + name);
    }
  }
}

list(new ZepClient({ apiKey: "k" }), "");
