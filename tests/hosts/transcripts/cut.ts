// Cuts a host's transcript down to what the readers use. A record keeps its shape, but loses its
// other fields, the host's own prose, and its random ids and paths.

import { strings } from "../support/model.ts";

type Json = Record<string, unknown>;

const CUT = "[cut]";

/** The kinds of record that are kept. A kind is the record's nested types, joined by `/`. */
const KINDS = [
  /^(user|assistant|result|system\/(init|compact_boundary))$/,
  /^attachment\/(skill_listing|queued_command|invoked_skills)$/,
  /^(session_meta|compacted|event_msg\/(item_completed|user_message|agent_message))$/,
  /^response_item\/(message|function_call|function_call_output)$/,
  /^(thread\.started|item\.completed|turn\.completed)$/,
];

const FIELDS = new Set(
  `type subtype uuid promptId agentId session_id parent_tool_use_id isSidechain isMeta
  isCompactSummary origin kind message role content text id name input skill command file_path
  tool_use_id is_error toolUseResult attachment names skillCount isInitial skills prompt commandMode
  payload source item cwd parsed_cmd path status exit_code aggregated_output arguments call_id
  output replacement_history thread_id`.split(/\s+/),
);

const RANDOM_ID =
  /\b(?:msg_|fco_)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\ba[0-9a-f]{16}\b/g;

export class Cutter {
  private readonly ids: string[] = [];

  /** `name` makes the ids unlike those of other fixtures. `own` are the workspace's skills. */
  constructor(
    private readonly name: string,
    private readonly folder: string,
    private readonly own: string[],
  ) {}

  transcript(text: string): string {
    const records = text.split("\n").filter(Boolean);
    const kept = records.map((line) => JSON.parse(line) as Json).filter(isKept);
    return kept.map((record) => `${this.steady(JSON.stringify(this.value(record)))}\n`).join("");
  }

  /** `text` with the same ids and paths in every run. */
  steady(text: string): string {
    return text.replaceAll(this.folder, "/boat").replace(RANDOM_ID, (id) => {
      if (!this.ids.includes(id)) this.ids.push(id);
      return `${this.name}-${this.ids.indexOf(id) + 1}`;
    });
  }

  private value(value: unknown): unknown {
    if (typeof value === "string") return withoutProse(value);
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (typeof value !== "object" || value === null) return value;
    const fields = Object.entries({ ...value, ...this.replacements(value as Json) });
    const kept = fields.filter(([key]) => FIELDS.has(key));
    return Object.fromEntries(kept.map(([key, field]) => [key, this.value(field)]));
  }

  /** The fields of an object that hold the host's words, as they should be kept. */
  private replacements(object: Json): Json {
    const { type, content, text } = object;
    if (type === "skill_listing") return { content: this.list(content as string) };
    if (type === "tool_result") {
      return { content: object.is_error ? (content as string).replace(/\. .*</s, ".<") : CUT };
    }
    if (type === "function_call_output") {
      return { output: /exited with code \d+/.exec(object.output as string)?.[0] ?? CUT };
    }
    if (object.toolUseResult) {
      const { agentId } = object.toolUseResult as Json;
      return { toolUseResult: agentId ? { agentId } : undefined };
    }
    if (object.isCompactSummary || object.isMeta || object.origin) {
      return object.message ? { message: { role: "user", content: CUT } } : {};
    }
    if (object.replacement_history) {
      const history = object.replacement_history as Json[];
      return { message: CUT, replacement_history: history.filter(hasSkills) };
    }
    if (object.role === "developer") return { content: (content as Json[]).filter(hasSkills) };
    if (typeof text === "string" && text.startsWith("<skills_instructions>")) {
      const list = this.list(text.slice(text.indexOf("### Available skills")));
      return { text: `<skills_instructions>\n${CUT}\n${list}` };
    }
    return {};
  }

  /** A list of skills, in which the host's own have no description. */
  private list(list: string): string {
    const entries = list.split(/\n(?=- |<\/)/).map((entry) => {
      const name = /^- (\S+?):?(?: |$)/.exec(entry)?.[1];
      if (name === undefined || this.own.includes(name)) return entry;
      const file = /\(file: [^()]*\)$/.exec(entry);
      return file ? `- ${name}: ${file[0]}` : `- ${name}`;
    });
    return entries.join("\n");
  }
}

function isKept(record: Json): boolean {
  const inner = (record.attachment ?? record.payload ?? {}) as Json;
  const kind = [record.type, record.subtype ?? inner.type].filter(Boolean).join("/");
  if (kind === "response_item/message") return hasSkills(inner);
  return KINDS.some((pattern) => pattern.test(kind.replace(/^result\/.*/, "result")));
}

/** Whether a message of Codex's lists the skills, or brings one in. */
function hasSkills(message: Json): boolean {
  return strings(message).some((text) => /^<(skills_instructions|skill)>/.test(text));
}

function withoutProse(text: string): string {
  return text.replace(/<(task-notification|local-command-stdout)>.*<\/\1>/s, `<$1>${CUT}</$1>`);
}
