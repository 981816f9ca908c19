// Tests climpt-mcp with the official TypeScript clients, v1 and v2, over stdio and HTTP.
// The clients also validate each response against the protocol's and the tool's schema.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import * as v2 from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import * as v1 from "@modelcontextprotocol/sdk/client/index.js";
import * as v1Stdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as v1Http from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { PromptListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import matter from "gray-matter";

const TOKEN = "token-for-tests";
const NOTIFICATION_TIMEOUT_MS = 30_000;
const SKILL_FILES = {
  "SKILL.md": "---\nname: fill-pdf\ndescription: Fill in a PDF form\nmetadata:\n  version: '1.10'\n---\nSee the references.\n",
  "references/fields.md": "Fields.\r\n",
  "assets/form.pdf": Buffer.from([0x25, 0x00, 0xff]),
};
const CLIENT_INFO = { name: "check", version: "1" };

const v2Common = {
  StdioTransport: v2Stdio.StdioClientTransport,
  HttpTransport: v2.StreamableHTTPClientTransport,
  promptListChanged: "notifications/prompts/list_changed",
};
const clientKinds = [
  {
    name: "v1",
    createClient: () => new v1.Client(CLIENT_INFO),
    StdioTransport: v1Stdio.StdioClientTransport,
    HttpTransport: v1Http.StreamableHTTPClientTransport,
    promptListChanged: PromptListChangedNotificationSchema,
  },
  { ...v2Common, name: "v2 with a handshake", createClient: () => new v2.Client(CLIENT_INFO) },
  {
    ...v2Common,
    name: "v2 at 2026-07-28",
    createClient: () => new v2.Client(CLIENT_INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    needsSubscription: true,
  },
];

function createProject() {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "climpt-"));
  const cwd = path.join(directory, "project");
  fs.mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: path.join(directory, "home") };
  const runClimpt = (...args) => execFileSync("climpt", args, { cwd, env, input: "a task", encoding: "utf8", stdio: "pipe" });
  runClimpt("init");
  for (const [relativePath, content] of Object.entries(SKILL_FILES)) {
    const filePath = path.join(cwd, ".agents/skills/fill-pdf", relativePath);
    fs.mkdirSync(path.dirname(filePath), { recursive: true });
    fs.writeFileSync(filePath, content);
  }
  return { directory, cwd, env, runClimpt };
}

async function openStdio(kind, { cwd, env }) {
  return { transport: new kind.StdioTransport({ command: "climpt-mcp", cwd, env }), stopServer: async () => {} };
}

async function openHttp(kind, { cwd, env }) {
  const server = spawn("climpt-mcp", ["--http", "0"], { cwd, env: { ...env, CLIMPT_MCP_TOKEN: TOKEN } });
  process.on("exit", () => server.kill());
  const [firstLine] = await once(readline.createInterface(server.stderr), "line");
  const url = new URL(firstLine.match(/http:\S+/)[0]);
  return {
    transport: new kind.HttpTransport(url, { requestInit: { headers: { Authorization: `Bearer ${TOKEN}` } } }),
    async stopServer() {
      server.kill("SIGTERM");
      const [exitCode] = await once(server, "exit");
      assert.equal(exitCode, 0);
    },
  };
}

async function checkToolsAndPrompts(client, project) {
  const callTool = (name, args) => client.callTool({ name, arguments: args });
  assert.match(client.getInstructions(), /search[^]*execute/);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["describe", "execute", "reload", "search"]);
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint));

  const searchResult = await callTool("search", { query: "新しいブランチが必要か判断する" });
  const { c1, c2, c3 } = searchResult.structuredContent.results[0];
  assert.equal(c2, "decide-branch");
  const description = await callTool("describe", { c1, c2, c3 });
  assert.equal(description.structuredContent.commands[0].options.stdin, true);

  const expected = project.runClimpt(c1, c2, c3);
  const executed = await callTool("execute", { c1, c2, c3, stdin: "a task" });
  assert.equal(executed.content[0].text, expected);
  const prompt = await client.getPrompt({ name: `${c1}_${c2}_${c3}`, arguments: { input: "a task" } });
  assert.equal(prompt.messages[0].content.text, expected);
  const failure = await callTool("execute", { c1, c2, c3: "absent" });
  assert.equal(failure.isError, true);
}

async function checkSkills(client) {
  const { resources } = await client.listResources();
  assert.equal(resources.length, Object.keys(SKILL_FILES).length);
  const { contents } = await client.readResource({ uri: "skill://fill-pdf/references/fields.md" });
  assert.equal(contents[0].text, SKILL_FILES["references/fields.md"]);
  if (!(client instanceof v2.Client)) {
    return;
  }
  // The extension's client verifies each file's size and digest, and the frontmatter.
  const skillsClient = new SkillsClient(client, { parseFrontmatter: (yaml) => matter(`---\n${yaml}\n---\n`).data });
  const { skills } = await skillsClient.list();
  const { skill } = await skillsClient.get("skill://fill-pdf/SKILL.md");
  assert.deepEqual(skills, [skill]);
  for (const relativePath of Object.keys(SKILL_FILES)) {
    const file = await skillsClient.read(skill, relativePath);
    assert.equal(file.verified, true);
  }
}

async function checkExampleServer() {
  const client = new v1.Client(CLIENT_INFO);
  await client.connect(new v1Stdio.StdioClientTransport({ command: "example-server" }));
  const time = await client.callTool({ name: "get_time", arguments: {} });
  assert.match(time.structuredContent.time, /^\d{4}-.*Z$/);
  const found = await client.callTool({ name: "search", arguments: { query: "incident" } });
  const { c1, c2, c3 } = found.structuredContent.results[0];
  const executed = await client.callTool({ name: "execute", arguments: { c1, c2, c3, stdin: "Logins fail", variables: { severity: "major" } } });
  assert.match(executed.content[0].text, /major incident[^]*Logins fail/);
  await client.close();
  console.log("ok: examples/server");
}

async function checkChangeNotification(client, project, kind) {
  const before = await client.listPrompts();
  if (kind.needsSubscription) {
    await client.listen({ promptsListChanged: true });
  }
  await new Promise((resolve, reject) => {
    client.setNotificationHandler(kind.promptListChanged, resolve);
    setTimeout(() => reject(new Error("timeout waiting for list_changed")), NOTIFICATION_TIMEOUT_MS).unref();
    project.runClimpt("new", "code", "review", "patch", "-e", "strict");
  });
  const expectedCount = before.prompts.length + 1;
  const reloaded = await client.callTool({ name: "reload", arguments: {} });
  assert.equal(reloaded.structuredContent.totalCommands, expectedCount);
  const after = await client.listPrompts();
  assert.equal(after.prompts.length, expectedCount);

  const ref = { type: "ref/prompt", name: "code_review_patch" };
  const { completion } = await client.complete({ ref, argument: { name: "edition", value: "s" } });
  assert.deepEqual(completion.values, ["strict"]);
}

for (const kind of clientKinds) {
  for (const [transportName, openTransport] of Object.entries({ stdio: openStdio, HTTP: openHttp })) {
    const project = createProject();
    const { transport, stopServer } = await openTransport(kind, project);
    const client = kind.createClient();
    await client.connect(transport);
    await checkToolsAndPrompts(client, project);
    await checkSkills(client);
    await checkChangeNotification(client, project, kind);
    await client.close();
    await stopServer();
    fs.rmSync(project.directory, { recursive: true });
    console.log(`ok: TypeScript client ${kind.name} over ${transportName}`);
  }
}
await checkExampleServer();
