// Does a whole task through mcpwrap with the official TypeScript client, and takes it back.
// Usage: node hands.js ROOT MCPWRAP-FLAGS...   ROOT is the project in testdata/hands.txtar.
import assert from "node:assert/strict";
import { lstatSync, readFileSync, readdirSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [root, ...flags] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: "mcpwrap", args: ["serve", "--root", root, ...flags], env: process.env }));
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
const ofType = (result, type) => result.records.filter((record) => record.type === type);
const snapshot = () =>
  readdirSync(root, { recursive: true }).sort().map((name) => {
    const stat = lstatSync(`${root}/${name}`);
    return stat.isFile() ? [name, stat.mode, Math.floor(stat.mtimeMs), readFileSync(`${root}/${name}`)] : [name, stat.mode];
  });
const original = snapshot();

assert.equal((await call("project_test", { apply: true })).status, "findings");

const [near] = ofType(await call("find_symbol", { name: "addup" }), "finding")[0].near;
const [{ path, lines }] = ofType(await call("find_symbol", { name: near.name }), "symbol");
assert.match(ofType(await call("find_show", { path, lines }), "text")[0].text, /^1\|def add_up.*\n2\|.*sum/);

const users = ofType(await call("find_search", { pattern: near.name }), "file");
assert.equal(users.length, 3);
const operations = users.map(({ path, hash }) => JSON.stringify({ op: "replace", path, hash, old: near.name, new: "total", all: true })).join("\n");
assert.equal(ofType(await call("edit_batch", { operations }), "change").filter(({ diff }) => /^\+.*total/m.test(diff)).length, 3);
assert.deepEqual(snapshot(), original);
const { run } = await call("edit_batch", { operations, apply: true });
assert.equal((await call("edit_batch", { operations, apply: true })).code, "changed");

assert.equal((await call("project_test", { apply: true })).status, "ok");
assert.equal(readFileSync(`${root}/passed`, "utf8"), "yes\n");

const { task } = ofType(await call("undo_list", {}), "run").find((record) => record.run === run);
const undone = await call("undo_task", { task, apply: true });
assert.equal(undone.status, "ok", undone.verdict);
assert.deepEqual(snapshot(), original);
await client.close();
console.log("found, edited, tested and undone");
