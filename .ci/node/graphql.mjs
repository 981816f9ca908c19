// Checks a query against GitHub's published GraphQL schema.
import assert from "node:assert/strict";
import fs from "node:fs";
import { validate } from "@octokit/graphql-schema";

assert.deepEqual(validate(fs.readFileSync(process.argv[2], "utf8")), []);
console.log("ok: the query fits GitHub's schema");
