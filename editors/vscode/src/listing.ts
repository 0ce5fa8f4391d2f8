/** What a host lists to its model, as a page that the server opens. */

import * as vscode from "vscode";

import manifest from "../package.json";
import type { Server } from "./server.ts";

const HOSTS = manifest.contributes.configuration.properties["skill-analyzer.hosts"].items.enum;

export async function showListing(server: Server): Promise<void> {
  const choices = [
    { label: "The host that most skills are written for", host: null },
    ...HOSTS.map((host) => ({ label: host, host })),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: "Which agent?" });
  if (choice) await server.execute("skill-analyzer.listing", choice.host);
}
