/** A model for `--with command:`. It gives each real request to `sql-tuning`. */

import { text } from "node:stream/consumers";

import { replyTo } from "./reader.ts";

process.stdout.write(replyTo(await text(process.stdin), () => "sql-tuning", []));
