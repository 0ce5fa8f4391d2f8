import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type Host = "claude-code" | "codex";

/** What the model says: text, or a call of one of the host's tools. */
export type Reply = { text: string } | { tool: string; input: object };

/** What a host sent to its model. */
export interface ModelRequest {
  host: Host;
  /** The request as it was sent. */
  body: Body;
  /** Every string in the instructions and the conversation, in order. */
  texts: string[];
  /** The names of the tools on offer. */
  tools: string[];
}

export type Model = (request: ModelRequest) => Reply | Promise<Reply>;

/** Anthropic's Messages API has `system` and `messages`; OpenAI's Responses API has the others. */
interface Body {
  model: string;
  stream?: boolean;
  tools?: Tool[];
  system?: unknown;
  messages?: unknown[];
  instructions?: string;
  input?: Tool[];
}

/** A tool, or a group of them. Codex sends its groups as items of the conversation. */
interface Tool {
  name?: string;
  type?: string;
  tools?: Tool[];
}

type StreamEvent = { type: string } & Record<string, unknown>;

/** A model that gives these replies in order, and then says "Done." */
export function script(...replies: Reply[]): Model {
  return () => replies.shift() ?? { text: "Done." };
}

/** Serves both hosts' model APIs on loopback. */
export class MockServer {
  model: Model = script();
  readonly requests: ModelRequest[] = [];
  /** What `model` threw. The host sees only a failed request. */
  readonly errors: unknown[] = [];

  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error: unknown) => {
      this.errors.push(error);
      response.writeHead(400).end();
    });
  });

  /** Gives the server's address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const host = ROUTES[`${incoming.method} ${incoming.url?.split("?")[0]}`];
    if (!host) {
      response.writeHead(404).end();
      return;
    }
    const body = (await json(incoming)) as Body;
    const request = {
      host,
      body,
      texts: strings([body.system, body.instructions, body.messages, body.input]),
      tools: toolNames([...(body.tools ?? []), ...(body.input ?? []).filter((item) => item.tools)]),
    };
    const id = this.requests.push(request);
    const reply = await this.model(request);
    const events = host === "codex" ? responseEvents(reply, id) : messageEvents(reply, id, body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}

const ROUTES: Record<string, Host> = {
  "POST /v1/messages": "claude-code",
  "POST /v1/responses": "codex",
};

/** Every string in a JSON value. */
export function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.values(value).flatMap(strings);
}

function toolNames(tools: Tool[]): string[] {
  return tools.flatMap((tool) => (tool.tools ? toolNames(tool.tools) : (tool.name ?? tool.type!)));
}

function messageEvents(reply: Reply, id: number, body: Body): StreamEvent[] {
  const isCall = "tool" in reply;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model };
  const block = isCall
    ? { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} }
    : { type: "text", text: "" };
  const delta = isCall
    ? { type: "input_json_delta", partial_json: JSON.stringify(reply.input) }
    : { type: "text_delta", text: reply.text };
  return [
    { type: "message_start", message: { ...message, content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isCall ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responseEvents(reply: Reply, id: number): StreamEvent[] {
  const item =
    "tool" in reply
      ? {
          type: "function_call",
          call_id: `call_${id}`,
          name: reply.tool,
          arguments: JSON.stringify(reply.input),
        }
      : {
          type: "message",
          role: "assistant",
          content: [{ type: "output_text", text: reply.text }],
        };
  const response = { id: `resp_${id}` };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", output_index: 0, item: { id: `item_${id}`, ...item } },
    { type: "response.completed", response: { ...response, usage } },
  ];
}
