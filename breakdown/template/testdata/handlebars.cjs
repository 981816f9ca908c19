// Renders the cases on stdin with npm handlebars and the helpers of the dialect.
// Usage: node handlebars.cjs NODE_MODULES_DIRECTORY
const fs = require("node:fs");
const path = require("node:path");
const Handlebars = require(path.resolve(process.argv[2], "handlebars"));

// The noEscape option would add adjacent numbers instead of concatenating them.
Handlebars.Utils.escapeExpression = (value) => String(value ?? "");

const handlebars = Handlebars.create();
handlebars.registerHelper({
  json: (value, options) => JSON.stringify(value, null, options.hash.indent),
  ifEquals(left, right, options) {
    return left === right ? options.fn(this) : options.inverse(this);
  },
  unlessEquals(left, right, options) {
    return left === right ? options.inverse(this) : options.fn(this);
  },
});

const { data, cases } = JSON.parse(fs.readFileSync(0, "utf8"));
const results = cases.map(({ text, partials }) => {
  try {
    return { output: handlebars.compile(text)(data, { partials }) };
  } catch (error) {
    return { error: error.message };
  }
});
process.stdout.write(JSON.stringify(results));
