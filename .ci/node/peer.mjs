// Does the job of climpt-reg with gray-matter and ajv, for the benchmarks.
import fs from "node:fs";
import Ajv from "ajv";
import matter from "gray-matter";

const { definitions } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const valid = new Ajv({ strict: false }).compile({ definitions, $ref: "#/definitions/command" });
const folder = ".agent/climpt/prompts";
const commands = [];
for (const name of fs.readdirSync(folder, { recursive: true }).filter((n) => n.endsWith(".md")).sort()) {
  const { data } = matter(fs.readFileSync(`${folder}/${name}`, "utf8"), {}); // options turn off its cache
  if (!valid(data)) throw new Error(`${name}: ${JSON.stringify(valid.errors)}`);
  const { c1, c2, c3, description, usage, options, uv } = data;
  commands.push({ c1, c2, c3, description, usage, options, uv });
}
const availableConfigs = [...new Set(commands.map((c) => c.c1))];
fs.writeFileSync("peer.json", JSON.stringify({ version: "1.0.0", tools: { availableConfigs, commands } }, null, 2));
