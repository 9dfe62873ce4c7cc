// Replaces a function or a class, and keeps its name and other properties.
"use strict";

/** `substitute` gets the original, bound to the caller's `this`, before the caller's arguments. */
function replace(owner, name, substitute) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => substitute.call(self, original.bind(self), ...args),
  });
}

/** `change` gets the arguments of `new`, and returns those to use. */
function replaceArguments(owner, name, change) {
  owner[name] = new Proxy(owner[name], {
    construct: (original, args, subclass) => Reflect.construct(original, change(...args), subclass),
  });
}

module.exports = { replace, replaceArguments };
