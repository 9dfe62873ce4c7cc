// A package's script often replaces the variable, as in `NODE_OPTIONS=--no-warnings jest`.
"use strict";

// A shell's word, with its quotes, or the mark before a command.
const TOKEN = /(?:[^\s;&|()'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;&|(\n]/gs;
const BEFORE_A_COMMAND = /^[;&|(\n]$/;
const BEFORE_AN_ASSIGNMENT = /^(\w+=|export$|env$)/;

/** A shell's arguments, with `option` in each NODE_OPTIONS that the package's script sets. */
function keepingOption(option, args, { npm_lifecycle_script: script }) {
  // What follows << is text, and not commands.
  if (!script || script.includes("<<") || args[1] !== "-c" || !args[2]?.startsWith(script)) {
    return args;
  }
  const start = `NODE_OPTIONS='${option.replaceAll("'", "'\\''")} '`;
  let mayAssign = true;
  const changed = args[2].replace(TOKEN, (token) => {
    const kept = mayAssign ? token.replace(/^NODE_OPTIONS=/, () => start) : token;
    mayAssign = BEFORE_A_COMMAND.test(token) || (mayAssign && BEFORE_AN_ASSIGNMENT.test(token));
    return kept;
  });
  return [args[0], args[1], changed, ...args.slice(3)];
}

module.exports = { keepingOption };
