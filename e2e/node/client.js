// Drives the server that the arguments start, with the TypeScript SDK's client,
// and prints what it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "interop", version: "0" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const { tools } = await client.listTools();
const commit = await client.callTool({ name: "gcc_commit", arguments: { message: "From TypeScript: größe 🪁" } });
const log = await client.callTool({ name: "gcc_log" });
const failed = await client.callTool({ name: "gcc_checkout", arguments: { branch: "absent" } });
await client.close();

console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), commit, log, failed }));
