// Drives mcpwrap with the official TypeScript client, which holds each result to its outputSchema.
// Usage: node session.js ROOT MCPWRAP-FLAGS...   ROOT holds report.docx.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [root, ...flags] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: { listChanged: true } } });
client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: new URL("..", `file://${root}/`).href }] }));
await client.connect(new StdioClientTransport({ command: "mcpwrap", args: ["serve", "--root", root, ...flags], env: process.env }));
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
const bytes = () => readFileSync(`${root}/report.docx`);
const original = bytes();
const path = "report.docx";

const { tools } = await client.listTools();
for (const { name, inputSchema } of tools) {
  assert(name.length <= 40 && !/oneOf|anyOf|"type":\[/.test(JSON.stringify(inputSchema)), name);
  const value = (input) => (input.type === "array" ? [value(input.items)] : input.enum?.[0] ?? { string: path, boolean: false }[input.type] ?? 1);
  const required = (inputSchema.required ?? []).map((key) => [key, value(inputSchema.properties[key])]);
  const { status, code, verdict } = await call(name, Object.fromEntries(required));
  assert(!["panic", "cannot-run", "command-failed"].includes(code) && !/unknown flag|unexpected argument/.test(verdict), `${name}: ${verdict}`);
  console.log(name, status, code ?? "");
}
assert.deepEqual(bytes(), original);

await client.sendRootsListChanged();
assert.equal((await call("privacy_scan", { path: ".." })).code, "outside-boundary");

assert.match((await call("deliver_check", { path })).verdict, /^NOT SAFE/);
const strip = ["comments", "revisions"];
assert.match((await call("scrub_file", { path, strip })).next, /apply: true/);
assert.deepEqual(bytes(), original);
const { run } = await call("scrub_file", { path, strip, apply: true });
assert.match((await call("deliver_check", { path })).verdict, /^SAFE TO SEND/);
assert.equal((await call("undo_restore", { run, apply: true })).status, "ok");
assert.deepEqual(bytes(), original);
await client.close();
console.log("checked, scrubbed and undone");
