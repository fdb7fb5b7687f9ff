// Drives a server with an official TypeScript client, and prints what the client saw as JSON.
// usage: node drive.mjs CLIENTS_FOLDER sdk|handshake|stateless '{"command": ..., "args": [...], "env": {...}}'
// A line on stdin is the test's go-ahead to cancel the hanging call.
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [folder, style, server] = process.argv.slice(2);
const require = createRequire(join(folder, "package.json"));
const old = style === "sdk";
const { Client } = require(old ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = require(
  old ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio",
);

const negotiation = style === "stateless" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
const client = new Client({ name: "test", version: "1" }, negotiation);
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport(JSON.parse(server)));

const input = createInterface({ input: process.stdin });
const call = (name, args, options) =>
  old ? client.callTool({ name, arguments: args }, undefined, options) : client.callTool({ name, arguments: args }, options);
const review = (output, options) => call("review", { task: "Describe the bridge.", output }, options);
const finish = async (reply) => {
  while (reply.structuredContent.job_id) reply = await call("result", { job_id: reply.structuredContent.job_id });
  return reply;
};

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const quick = await finish(await review("It opened in 1958."));
const bad = await call("review", { task: "", output: " " });

const abort = new AbortController();
const hanging = review("This one hangs.", { signal: abort.signal }).then(() => "answered", () => "cancelled");
await once(input, "line");
abort.abort();
const cancelled = await hanging;

const progress = [];
const started = Date.now();
const slow = await review("This one is slow.", { onprogress: (step) => progress.push(step.progress) });
const waited_s = (Date.now() - started) / 1000;
console.log("handed over");
const fetched = await finish(slow);

const version = client.getNegotiatedProtocolVersion?.();
console.log(JSON.stringify({ version, tools, quick, bad, cancelled, progress, slow, waited_s, fetched, errors }));
input.close();
await client.close();
