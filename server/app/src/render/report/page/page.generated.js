// Generated from main.ts by npm run build:page. Do not edit.
"use strict";
(() => {
  // server/app/src/render/report/page/dom.ts
  function el(kind, ...children) {
    const [tag = "div", ...classes] = kind.split(".");
    const element = document.createElement(tag);
    if (classes.length > 0) element.classList.add(...classes);
    return fill(element, children);
  }
  function fill(element, ...children) {
    const add = (child) => {
      if (Array.isArray(child)) child.forEach(add);
      else if (child instanceof Node) element.append(child);
      else if (child || child === 0) element.append(String(child));
    };
    element.replaceChildren();
    add(children);
    return element;
  }
  function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== void 0) element.setAttribute(name, String(value));
    }
    return element;
  }
  function button(classes, action, ...children) {
    const element = set(el(`button.${classes}`, children), { type: "button" });
    element.addEventListener("click", action);
    return element;
  }
  function copyButton(label, text) {
    const copy = async () => {
      try {
        await navigator.clipboard.writeText(text());
        fill(element, "Copied");
        setTimeout(() => fill(element, label), 2e3);
      } catch {
        fill(element, "Not allowed here: copy it by hand");
      }
    };
    const element = button("plain", () => void copy(), label);
    return set(element, { "aria-live": "polite" });
  }
  function section(id, title, lead, ...body) {
    return set(el("section", el("h2", title), lead && el("p.lead", lead), body), { id });
  }
  function prose(text) {
    return text.split(/`([^`]+)`/).map((part, at) => at % 2 ? el("code", part) : part);
  }
  function count(number, noun) {
    return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  }
  function bar(share, tone = "plain") {
    const filled = el(`span.${tone}`);
    filled.style.width = `${Math.min(share, 1) * 100}%`;
    return set(el("span.bar", filled), { "aria-hidden": "true" });
  }
  function paged(holder, items, first, show2) {
    let shown = 0;
    const more = button("more", () => {
      const from = shown;
      extend(Math.max(first, 50));
      holder.children[from]?.querySelector("a, button")?.focus();
    });
    const extend = (by) => {
      holder.append(...el("div", items.slice(shown, shown += by).map(show2)).childNodes);
      more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
      more.hidden = shown >= items.length;
    };
    extend(first);
    return more;
  }
  function table(header, items, cells, first = 10) {
    if (items.length === 0) return el("p.empty", "None.");
    const body = el("tbody");
    const row = (item) => el(
      "tr",
      cells(item).map((cell, at) => set(el("td", cell), { "data-title": header[at] }))
    );
    const more = paged(body, items, first, row);
    const head = el(
      "thead",
      el(
        "tr",
        header.map((title) => set(el("th", title), { scope: "col" }))
      )
    );
    return el("div.card", el("div.scroll", el("table.list", head, body)), more);
  }

  // server/app/src/render/report/page/library.ts
  var data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  var report = data.report;
  function fold(text) {
    return text.normalize("NFKC").toLowerCase();
  }
  var skills = report.skills.map((skill, at) => {
    const text = data.texts[at];
    const inPlugin = skill.plugin ? ["/", ":"].map((joint) => skill.plugin + joint + skill.name) : [];
    const names = [skill.name, text.label, ...inPlugin].map(fold);
    const searched = fold([...names, skill.path, text.listing].join(" "));
    return { ...skill, ...text, pairs: /* @__PURE__ */ new Map(), names, searched };
  });
  var byPath = new Map(skills.map((skill) => [skill.path, skill]));
  function find(path) {
    return byPath.get(path);
  }
  function labelOf(path) {
    return find(path)?.label ?? path;
  }
  function isListed(path) {
    return path.includes("#") && !/\.md$/i.test(path);
  }
  function adviceName(action) {
    return action === "DISAMBIGUATE" ? "tell apart" : action.toLowerCase();
  }
  function hasWording(pair) {
    return Boolean(pair.conflict?.resolution?.changes.length);
  }
  function findAll(paths) {
    return paths.flatMap((path) => find(path) ?? []);
  }
  var rows = findAll(report.heatmap.skills);
  var pairs = report.heatmap.cells.map(([row, column, overlap]) => {
    const [, warn, fail] = report.heatmap.bands;
    const band = overlap > fail ? "critical" : overlap > warn ? "fail" : "warn";
    return { a: rows[row], b: rows[column], overlap, band, evidence: "predicted" };
  }).sort((x, y) => y.overlap - x.overlap);
  for (const pair of pairs) {
    pair.a.pairs.set(pair.b, pair);
    pair.b.pairs.set(pair.a, pair);
  }
  for (const conflict of report.conflicts) {
    const [a, b] = findAll([conflict.a, conflict.b]);
    const pair = b && a?.pairs.get(b);
    if (pair) Object.assign(pair, { a, b, conflict, evidence: conflict.evidence });
  }
  report.clusters.forEach((cluster, at) => {
    for (const skill of findAll(cluster.skills)) skill.cluster = at + 1;
  });

  // server/app/src/render/report/page/marks.ts
  var LARGEST_DIFF = 25e4;
  var CONTEXT = 9;
  var KEY_WORDS = 2;
  function shared(skill, other) {
    const text = skill.listing;
    const levels = new Uint8Array(text.length);
    const paint = (own, theirs, level) => {
      const keys = new Set(theirs.map(([, , key]) => key));
      let last = -2;
      for (const [start, stemEnd] of own.filter(([, , key]) => keys.has(key))) {
        const end = stemEnd + (/^\p{Script=Hangul}*/u.exec(text.slice(stemEnd))?.[0].length ?? 0);
        levels.fill(level, last === start - 1 && /[ -]/.test(text[last] ?? "") ? last : start, end);
        last = end;
      }
    };
    paint(skill.words, other.words, 1);
    paint(skill.triggers, other.triggers, 2);
    const parts = [];
    for (let start = 0, end = 1; end <= text.length; end++) {
      if (levels[end] === levels[start]) continue;
      const kind = [null, "mark", "mark.trigger"][levels[start] ?? 0];
      parts.push(kind ? el(kind, text.slice(start, end)) : text.slice(start, end));
      start = end;
    }
    return parts;
  }
  function changed({ before, after }, short) {
    const words = (text) => text.match(/\s*(?:[\p{L}\p{M}\p{N}_-]+|\S)/gu) ?? [];
    const runs = joined(diff(words(before), words(after)));
    const parts = runs.map(([kind, run], at) => {
      const text = run.join("");
      if (kind === "del") return set(el("del"), { "data-text": text.replace(/\s+/g, " ") });
      if (kind === "ins") return [/^\s*/.exec(text)?.[0], el("ins", text.trimStart())];
      const head = at === 0 ? KEY_WORDS : CONTEXT;
      const tail = at === runs.length - 1 ? 0 : CONTEXT;
      if (!short || run.length <= head + tail + CONTEXT) return text;
      return `${run.slice(0, head).join("")} \u2026${run.slice(run.length - tail).join("")}`;
    });
    return [parts, after.slice(after.trimEnd().length)];
  }
  function joined(runs) {
    const result = [];
    let [old, next] = [[], []];
    for (const [at, [kind, run]] of runs.entries()) {
      const isInside = at > 0 && at < runs.length - 1;
      if (kind === "same" && !(isInside && run.length === 1 && /\w/.test(run.join("")))) {
        result.push(["del", old], ["ins", next], [kind, run]);
        [old, next] = [[], []];
        continue;
      }
      if (kind !== "ins") old = old.concat(run);
      if (kind !== "del") next = next.concat(run);
    }
    result.push(["del", old], ["ins", next]);
    return result.filter(([, run]) => run.length > 0);
  }
  function diff(old, next) {
    if (old.length * next.length > LARGEST_DIFF) {
      return [
        ["del", old],
        ["ins", next]
      ];
    }
    const isSame = (i, j) => old[i]?.trimStart() === next[j]?.trimStart();
    const width = next.length + 1;
    const common = new Uint32Array((old.length + 1) * width);
    const at = (i, j) => common[i * width + j] ?? 0;
    for (let i = old.length - 1; i >= 0; i--) {
      for (let j = next.length - 1; j >= 0; j--) {
        const skipping = Math.max(at(i + 1, j), at(i, j + 1));
        common[i * width + j] = isSame(i, j) ? at(i + 1, j + 1) + (old[i]?.trimStart().length ?? 0) : skipping;
      }
    }
    const runs = [];
    for (let i = 0, j = 0; i < old.length || j < next.length; ) {
      const removes = j === next.length || i < old.length && at(i + 1, j) >= at(i, j + 1);
      const kind = isSame(i, j) ? "same" : removes ? "del" : "ins";
      if (runs.at(-1)?.[0] !== kind) runs.push([kind, []]);
      runs.at(-1)?.[1].push((kind === "del" ? old[i] : next[j]) ?? "");
      if (kind !== "ins") i++;
      if (kind !== "del") j++;
    }
    return runs;
  }

  // server/app/src/render/report/page/change.ts
  function fileChange(change, short = false) {
    const text = isListed(change.path) && change.listing || change.lines;
    const block = el("pre.change", changed(text, short));
    const showAll = button(
      "plain",
      () => {
        fill(block, changed(text, false));
        showAll.hidden = true;
        copy.focus();
      },
      "Show all"
    );
    showAll.hidden = block.textContent === text.after;
    const copy = copyButton(text === change.lines ? "Copy YAML" : "Copy", () => text.after);
    return el("div.file", el("div.file-head", el("span.path", change.path), showAll, copy), block);
  }

  // server/app/src/render/report/page/view.ts
  var FILTERS = [
    "search",
    "above",
    "advice",
    "evidence",
    "plugin",
    "rivals",
    "cluster"
  ];
  var KEYS = [...FILTERS, "page", "section", "a", "b", "skill"];
  var NO_DIALOG = { a: "", b: "", skill: "" };
  var inEditor = document.body.className.includes("vscode-");
  var view = inAddress();
  var listeners = [];
  function watch(listener) {
    listeners.push(listener);
    listener();
  }
  function go(changes, how = "push") {
    const next = { ...view, ...changes };
    if (address(next) !== address(view) && !inEditor) {
      history[`${how}State`](null, "", new URL(address(next), location.href));
    }
    view = next;
    for (const listener of listeners) listener();
  }
  function link(changes, ...children) {
    const element = set(el("a.link", children), { href: address(changes) });
    element.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go({ ...NO_DIALOG, ...changes });
    });
    return element;
  }
  function address(of) {
    const parts = new URLSearchParams(KEYS.flatMap((key) => of[key] ? [[key, of[key]]] : []));
    return `#${parts.toString().replaceAll("%2F", "/")}`;
  }
  function inAddress() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }
  addEventListener("popstate", () => {
    view = inAddress();
    for (const listener of listeners) listener();
  });

  // server/app/src/render/report/page/details.ts
  var dialog = set(document.createElement("dialog"), { "aria-labelledby": "dialog-title" });
  function startDialog() {
    document.body.append(dialog);
    dialog.addEventListener("click", (event) => event.target === dialog && go(NO_DIALOG));
    dialog.addEventListener("cancel", () => go(NO_DIALOG));
    watch(() => {
      if (view.a && view.b) showPair(view.a, view.b);
      else if (view.skill) showSkill(view.skill);
      else dialog.close();
    });
  }
  function show(title, ...body) {
    const close = button("plain", () => go(NO_DIALOG), "Close");
    const copy = !inEditor && copyButton("Copy link", () => location.href);
    const heading2 = set(el("h2", title), { id: "dialog-title" });
    fill(dialog, el("div.sheet", el("header", heading2, el("div.actions", copy, close)), body));
    if (!dialog.open) dialog.showModal();
    close.focus();
  }
  function score(pair) {
    return el(`span.score.${pair.band}.${pair.evidence}`, pair.overlap);
  }
  function severity(level) {
    const tone = { critical: "critical", high: "fail", medium: "warn", low: "quiet" }[level];
    return el(`span.tag.${tone}`, level);
  }
  function skillLink(skill) {
    return set(link({ skill: skill.path }, skill.label), { title: skill.path });
  }
  function pairLink(pair, title = pairTitle(pair)) {
    return link({ a: pair.a.path, b: pair.b.path }, title);
  }
  function pairTitle({ a, b }) {
    return [a.label, el("span.and", " and "), b.label];
  }
  function clash({ request, phrases }) {
    if (request) return ["Both claim ", el("q", request)];
    return phrases && [el("q", phrases[0]), " clashes with ", el("q", phrases[1])];
  }
  function failureTag(failure) {
    return failure.verified ? el("span.tag.fail", "fail") : el("span.tag.quiet", "unverified");
  }
  function failureText({ should_trigger, query, outcome, ...failure }) {
    return [
      should_trigger ? "Should fire on " : "Shouldn\u2019t fire on ",
      el("q", query),
      ", which ",
      prose(outcome),
      ".",
      !failure.verified && el("span.muted", failure.stale ? " Predicted; its verdict is stale." : " Predicted.")
    ];
  }
  function showPair(first, second) {
    const [a, b] = [find(first), find(second)];
    const pair = b && a?.pairs.get(b);
    if (!pair) {
      const cause = a && b ? "It passes, or is accepted." : "One of its skills isn\u2019t here.";
      const title = `${labelOf(first)} and ${labelOf(second)}`;
      return show(title, el("p.facts", `This pair isn\u2019t in the report. ${cause}`));
    }
    const { conflict } = pair;
    const side = (skill, other) => el(
      "div.side",
      el("h3", skillLink(skill)),
      el("p.path", skill.path),
      el("p.text", shared(skill, other))
    );
    const claimed = conflict && clash(conflict);
    show(
      pairTitle(pair),
      el(
        "p.facts",
        el("span", "Overlap ", score(pair), ` ${pair.band}`),
        el("span", basis(pair)),
        conflict?.needs_both_plugins && el("span", "It takes both plugins installed.")
      ),
      claimed && el("p.clash", claimed),
      el("div.sides", side(pair.a, pair.b), side(pair.b, pair.a)),
      el("p.key", el("mark", "shared words"), " ", el("mark.trigger", "shared trigger")),
      conflict && advice(conflict),
      conflict?.resolution ? fix(conflict) : untried(pair),
      conflict && otherScores(pair, conflict)
    );
  }
  function basis({ evidence: evidence2, conflict }) {
    if (evidence2 !== "predicted") return `A real model ${evidence2} that both claim a request.`;
    const why = conflict?.stale ? "its verdict is stale" : "no real model has judged it";
    return `Predicted; ${why}.`;
  }
  function advice({ advice: advice2 }) {
    const name = (path) => el("code", labelOf(path));
    return [
      el(
        "h3",
        `Advice: ${adviceName(advice2.action)} `,
        el("span.and", `${advice2.confidence} confidence`)
      ),
      el(
        "p",
        prose(advice2.reason),
        advice2.merge && [" Move ", name(advice2.merge.from), " into ", name(advice2.merge.into), "."]
      )
    ];
  }
  function fix({ advice: advice2, resolution }) {
    if (!resolution || advice2.merge && resolution.strategy === "merge") return null;
    const { changes, summary: summary2 } = resolution;
    const title = changes.length > 0 ? "New wording" : "What to write";
    const note = changes.length > 0 ? "Paste it over the old field. If that has changed since, make a new report first." : "In YAML, a description with a colon in it needs quotes, or `>-` and a new line before it.";
    return [
      el("h3", advice2.merge ? "Or keep both" : title),
      el("p", prose(summary2)),
      changes.map((change) => fileChange(change)),
      el("p.key", prose(note))
    ];
  }
  function untried({ a, b, conflict }) {
    const word = (text) => /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
    const command = `skill-analyzer compare ${word(a.path)} ${word(b.path)}`;
    const why = conflict ? "Only the worst pairs get new wording here; `--top` sets how many." : "Each of these skills has five closer rivals, so settle those first.";
    const hasFiles = !isListed(a.path) && !isListed(b.path);
    return [
      el("h3", "No wording was tried"),
      el("p", prose(why), hasFiles && " To try some for this pair, run:"),
      hasFiles && el("pre", command)
    ];
  }
  function otherScores(pair, conflict) {
    const ambiguous = conflict.resolution?.ambiguous;
    const chance = (skill, at) => `${skill.label} ${Math.round((ambiguous?.probabilities[at] ?? 0) * 100)}%`;
    const parts = Object.entries(conflict.collision_parts).map(
      ([name, it]) => `${name} ${it.toFixed(2)}`
    );
    return el(
      "div.small-print",
      ambiguous && el(
        "p",
        "The closest call is ",
        el("q", ambiguous.query),
        `: ${chance(pair.a, 0)}, ${chance(pair.b, 1)} (predicted).`
      ),
      el(
        "p",
        `Likeness of the texts, or collision: ${conflict.collision.toFixed(2)} (${parts.join(", ")}).`
      )
    );
  }
  function showSkill(path) {
    const skill = find(path);
    if (!skill) return show(path, el("p.facts", "This skill isn\u2019t in the report."));
    const findings = skill.findings.map(
      ([level, rule, message]) => el("li", severity(level), el("span", el("b", rule), " ", prose(message)))
    );
    const failures = report.failures.filter((failure) => failure.path === path).map((failure) => el("li", failureTag(failure), el("span", failureText(failure))));
    const rivals = [...skill.pairs.values()].slice(0, 20).map((pair) => el("li", score(pair), pairLink(pair), el("span.muted", pair.evidence)));
    const list = (title, items) => items.length > 0 && [el("h3", title), el("ul.rows", items)];
    show(
      skill.label,
      el(
        "p.facts",
        el("span", skill.health === null ? "Not reported on" : `Health ${skill.health} of 100`),
        el("span.path", skill.path)
      ),
      el("div.side", el("p.text", skill.listing || "It has no description.")),
      list("Findings", findings),
      list("Rivals", rivals),
      list("Trigger tests", failures)
    );
  }

  // server/app/src/render/report/page/filters.ts
  function filterBar(status) {
    const [, warn, fail] = report.heatmap.bands;
    const search2 = searchBox();
    const controls = [
      search2,
      select(
        "above",
        "Overlap",
        [warn, fail].map((floor) => [`${floor}`, `Above ${floor}`])
      ),
      choice(
        "advice",
        "Advice",
        pairs.flatMap((pair) => pair.conflict?.advice.action ?? [])
      ),
      choice(
        "evidence",
        "Evidence",
        pairs.map((pair) => pair.evidence)
      ),
      choice(
        "plugin",
        "Plugin",
        skills.flatMap((skill) => skill.plugin ?? [])
      ),
      chip(search2)
    ];
    const bar2 = set(el("div.filters", controls, status), { role: "search" });
    new ResizeObserver(() => {
      document.documentElement.style.setProperty("--filters", `${bar2.offsetHeight}px`);
    }).observe(bar2);
    return bar2;
  }
  function searchBox() {
    const input = set(document.createElement("input"), {
      type: "search",
      placeholder: "Search names and descriptions",
      "aria-label": "Search",
      "aria-keyshortcuts": "/"
    });
    let typed;
    input.addEventListener("input", () => {
      go({ search: input.value, page: "", section: "" }, typed === view ? "replace" : "push");
      typed = view;
    });
    watch(() => {
      if (input.value !== (view.search ?? "")) input.value = view.search ?? "";
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === input) return;
      event.preventDefault();
      input.focus();
    });
    return input;
  }
  function select(key, label, options) {
    const all = [["", `Any ${label.toLowerCase()}`], ...options];
    const element = fill(
      set(document.createElement("select"), { "aria-label": label }),
      all.map(([value, text]) => set(el("option", text), { value }))
    );
    element.addEventListener("input", () => go({ [key]: element.value, page: "", section: "" }));
    watch(() => element.value = view[key] ?? "");
    return element;
  }
  function choice(key, label, values) {
    const distinct = [...new Set(view[key] ? [...values, view[key]] : values)].sort();
    if (distinct.length < 2 && !view[key]) return null;
    return select(
      key,
      label,
      distinct.map((value) => [value, key === "advice" ? adviceName(value) : value])
    );
  }
  function chip(next) {
    const element = button("chip", () => {
      go({ rivals: "", cluster: "", page: "" });
      next.focus({ preventScroll: true });
    });
    watch(() => {
      element.hidden = !view.rivals && !view.cluster;
      fill(
        element,
        view.rivals ? `Rivals of ${labelOf(view.rivals)}` : `Cluster ${view.cluster}`,
        " \u2715"
      );
    });
    return set(element, { title: "Show all skills" });
  }

  // server/app/src/render/report/page/heatmap.ts
  var ROWS = 30;
  var MOVES = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    Home: [0, -ROWS],
    End: [0, ROWS]
  };
  function heatmap(rows2, pairs2, narrow2) {
    if (rows2.length === 0) return el("p.empty", "No pairs.");
    const pages = split(rows2);
    const shown = new Set(pairs2);
    const holder = el("div.scroll.heat-frame");
    const status = set(el("span"), { "aria-live": "polite" });
    const keys = el("div.legend");
    let at = pages[Number(view.page) - 1] ? Number(view.page) - 1 : 0;
    const turn = (by) => {
      at = (at + by + pages.length) % pages.length;
      if (by !== 0) go({ page: at > 0 ? `${at + 1}` : "" }, "replace");
      const page = pages[at] ?? [];
      const first = rows2.indexOf(page[0]) + 1;
      fill(
        status,
        `Skills ${first} to ${first + page.length - 1} of ${rows2.length.toLocaleString("en")}`
      );
      fill(holder, grid(page, shown, narrow2));
      fill(keys, legend(holder));
    };
    turn(0);
    const pager = pages.length > 1 && el(
      "div.pager",
      status,
      button("plain", () => turn(-1), "Previous"),
      button("plain", () => turn(1), "Next")
    );
    return el("div.card", el("div.toolbar", keys, pager), holder);
  }
  function split(rows2) {
    const pages = [];
    for (let start = 0; start < rows2.length; ) {
      let end = Math.min(start + ROWS, rows2.length);
      const cut = rows2[end]?.cluster;
      if (cut && !view.search && rows2[start]?.cluster !== cut)
        while (rows2[end - 1]?.cluster === cut) end--;
      pages.push(rows2.slice(start, end));
      start = end;
    }
    return pages;
  }
  function legend(drawn) {
    const [pass, warn, fail] = report.heatmap.bands;
    const key = (kind, label) => el("span", el(`i.swatch.${kind}`), label);
    const ifDrawn = (kind, label) => drawn.querySelector(`.${kind}`) && key(kind, label);
    return [
      key("warn", `${pass + 1}\u2013${warn} warn`),
      key("fail", `${warn + 1}\u2013${fail} fail`),
      key("critical", `${fail + 1}\u2013100 critical`),
      ifDrawn("judged", "judged"),
      ifDrawn("worded", "has new wording"),
      ifDrawn("filtered", "outside the filter"),
      ifDrawn("together", "one cluster"),
      drawn.querySelector(".elsewhere[title]") && el("span", "+N: rivals on other pages")
    ];
  }
  function grid(page, shown, narrow2) {
    const open = /* @__PURE__ */ new Map();
    const cell = (skill, other) => {
      const pair = skill.pairs.get(other);
      if (!pair) {
        const together = skill.cluster && skill.cluster === other.cluster;
        return el(skill === other ? "td.self" : together ? "td.together" : "td");
      }
      const label = `${skill.label} and ${other.label}: overlap ${pair.overlap}, ${pair.band}, ${pair.evidence}`;
      const element = set(el(`td.${pair.band}.${pair.evidence}`, pair.overlap), {
        title: label,
        "aria-label": label
      });
      element.classList.toggle("worded", hasWording(pair));
      element.classList.toggle("filtered", !shown.has(pair));
      open.set(element, () => go({ a: pair.a.path, b: pair.b.path }));
      return element;
    };
    const row = (skill) => {
      const elsewhere = [...skill.pairs].filter(
        ([other, pair]) => shown.has(pair) && !page.includes(other)
      );
      const label = set(el("th", el("span", skill.label)), {
        scope: "row",
        title: `${skill.path}: show its rivals`
      });
      open.set(label, () => narrow2(skill));
      const rest = el("td.elsewhere", elsewhere.length > 0 && `+${elsewhere.length}`);
      if (elsewhere.length > 0) {
        set(rest, { title: `${count(elsewhere.length, "more rival")}: show them` });
        open.set(rest, () => narrow2(skill));
      }
      return el(
        "tr",
        label,
        page.map((other) => cell(skill, other)),
        rest
      );
    };
    const columns = page.map((skill) => set(el("th", el("span", skill.label)), { scope: "col" }));
    const body = el("tbody", page.map(row));
    const table2 = el("table.heat", el("thead", el("tr", el("td"), columns, el("td"))), body);
    const cells = [...body.children].map((line) => [...line.children]);
    for (const each of cells.flat()) each.tabIndex = -1;
    let stop = body.querySelector("td[aria-label]") ?? cells[0][0];
    stop.tabIndex = 0;
    body.addEventListener("focusin", ({ target }) => {
      stop.tabIndex = -1;
      stop = target;
      stop.tabIndex = 0;
    });
    body.addEventListener(
      "click",
      ({ target }) => open.get(target.closest("td, th"))?.()
    );
    body.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move) {
        const y = cells.findIndex((line2) => line2.includes(stop));
        const line = cells[y + move[0]] ?? [];
        const x = (cells[y]?.indexOf(stop) ?? 0) + move[1];
        line[Math.max(0, Math.min(x, line.length - 1))]?.focus();
      } else if (event.key === "Enter" || event.key === " ") open.get(stop)?.();
      else return;
      event.preventDefault();
    });
    if (page.length <= ROWS / 2) table2.classList.add("roomy");
    return set(table2, { role: "grid", "aria-label": "Overlap of each pair of skills" });
  }

  // server/app/src/render/report/page/search.ts
  function search(view2) {
    const query = fold(view2.search ?? "").trim();
    const terms = query.split(/\s+/);
    const matching = skills.filter(
      (skill) => (!view2.rivals || skill === find(view2.rivals)) && (!view2.cluster || skill.cluster === Number(view2.cluster)) && (!view2.plugin || skill.plugin === view2.plugin) && terms.every((term) => skill.searched.includes(term))
    );
    const ranks = new Map(matching.map((skill) => [skill, rank(skill, query, terms)]));
    const rankOf = (pair) => Math.min(ranks.get(pair.a) ?? Infinity, ranks.get(pair.b) ?? Infinity);
    const found = pairs.filter(
      (pair) => rankOf(pair) < Infinity && pair.overlap > Number(view2.above ?? 0) && (!view2.advice || pair.conflict?.advice.action === view2.advice) && (!view2.evidence || pair.evidence === view2.evidence)
    );
    found.sort((x, y) => rankOf(x) - rankOf(y));
    const needsPair = Boolean(view2.above || view2.advice || view2.evidence);
    if (needsPair) {
      const paired = new Set(found.flatMap((pair) => [pair.a, pair.b]));
      for (const skill of matching) if (!paired.has(skill)) ranks.delete(skill);
    }
    return { ranks, pairs: found, needsPair };
  }
  function rank(skill, query, terms) {
    if (skill.names.includes(query) || skill.names.includes(terms.join("-"))) return 0;
    return skill.names.some((name) => terms.every((term) => name.includes(term))) ? 1 : 2;
  }

  // server/app/src/render/report/page/explorer.ts
  var NAMED = 12;
  var results = set(el("div"), { id: "results" });
  function explorer() {
    const status = set(el("span.status"), { role: "status" });
    const whole = set(el("div", filterBar(status), results), { id: "explorer" });
    let drawn;
    watch(() => {
      const filters = JSON.stringify(FILTERS.map((key) => view[key] ?? ""));
      if (filters === drawn) return;
      drawn = filters;
      const found = search(view);
      const own = [...found.ranks.keys()].filter((skill) => skill.health !== null);
      fill(status, `${count(own.length, "skill")}, ${count(found.pairs.length, "pair")}`);
      fill(results, sections(found));
      if (whole.getBoundingClientRect().top < 0) whole.scrollIntoView();
    });
    return whole;
  }
  function narrow(to) {
    go({ search: "", rivals: "", cluster: "", page: "", section: "", ...to });
    results.parentElement?.scrollIntoView();
    document.querySelector(".chip")?.focus({ preventScroll: true });
  }
  function sections(found) {
    const paired = new Set(found.pairs.flatMap((pair) => [pair.a, pair.b]));
    const ordered = view.search ? [...paired] : rows.filter((skill) => paired.has(skill));
    const duplicates = report.duplicate_triggers.filter((it) => isShown(it.skills, found));
    return [
      view.search && skillList(found, "The best match first.", 5),
      section(
        "heatmap",
        "Heatmap",
        "How likely a request is to fit both skills, from 0 to 100. It is predicted, unless marked as judged. Open a cell to see why.",
        heatmap(ordered, found.pairs, (skill) => narrow({ rivals: skill.path }))
      ),
      section(
        "conflicts",
        "Conflicts",
        null,
        table(["Overlap", "Pair", "Evidence", "Advice"], found.pairs, conflictRow)
      ),
      tests(found),
      section(
        "clusters",
        "Clusters",
        "Skills that are connected by failing pairs, and the words they fight over.",
        clusters(found)
      ),
      section(
        "duplicates",
        "Duplicate triggers",
        null,
        table(["Severity", "Phrase", "Claimed by"], duplicates, (it) => [
          severity(it.severity),
          el("q", it.phrase),
          links(it.skills)
        ])
      ),
      !view.search && skillList(found, "The least healthy first.", 10)
    ];
  }
  function isShown(paths, found) {
    const group = new Set(findAll(paths));
    if (found.needsPair) return found.pairs.some((pair) => group.has(pair.a) && group.has(pair.b));
    return [...group].some((skill) => found.ranks.has(skill));
  }
  function skillList({ ranks }, lead, first) {
    const scored = [...ranks.keys()].filter((skill) => skill.health !== null);
    scored.sort((x, y) => ranks.get(x) - ranks.get(y) || x.health - y.health);
    const list = table(
      ["Health", "Skill", "Findings"],
      scored,
      (skill) => [
        el("span.meter", el("b", skill.health), bar(skill.health / 100)),
        skillLink(skill),
        el("span.muted", [...new Set(skill.findings.map(([, rule]) => rule))].join(", "))
      ],
      first
    );
    return section("skills", "Skills", lead, list);
  }
  function conflictRow(pair) {
    const { conflict } = pair;
    return [
      score(pair),
      [pairLink(pair), conflict && el("p.reason", clash(conflict))],
      el("span.muted", pair.evidence),
      conflict && [
        adviceName(conflict.advice.action),
        hasWording(pair) && el("span.muted", ", with wording")
      ]
    ];
  }
  function tests({ ranks }) {
    if (report.verified.tests === 0) return null;
    const paths = new Set([...ranks.keys()].map((skill) => skill.path));
    const failures = report.failures.filter((failure) => paths.has(failure.path));
    const list = (shown) => table(["Result", "Skill", "Test"], shown, (failure) => [
      failureTag(failure),
      links([failure.path]),
      failureText(failure)
    ]);
    const hints = failures.filter((failure) => !failure.verified);
    const verified = failures.filter((failure) => failure.verified);
    return section(
      "tests",
      "Trigger tests that fail",
      null,
      verified.length > 0 ? list(verified) : el("p.empty", "None is known to fail."),
      hints.length > 0 && el(
        "details",
        el("summary", count(hints.length, "unverified hint")),
        el(
          "p.lead",
          prose(
            "These are only predicted to fail, and most such tests pass with a real model. Run `skill-analyzer verify` before you change anything for them."
          )
        ),
        list(hints)
      )
    );
  }
  function clusters(found) {
    const numbered = report.clusters.map((cluster, at) => ({ ...cluster, number: at + 1 }));
    const shown = numbered.filter((cluster) => isShown(cluster.skills, found));
    if (shown.length === 0) return el("p.empty", "None.");
    const cards = el("div.cards");
    return [cards, paged(cards, shown, 6, clusterCard)];
  }
  function clusterCard({
    number,
    skills: skills2,
    keywords,
    worst_overlap
  }) {
    return el(
      "div.card.cluster",
      el(
        "h3",
        button("link", () => narrow({ cluster: `${number}` }), `Cluster ${number}`),
        el("span.and", ` ${count(skills2.length, "skill")}, overlap up to ${worst_overlap}`)
      ),
      el(
        "p",
        keywords.map((word) => [el("mark", word), " "])
      ),
      el("p", links(skills2))
    );
  }
  function links(paths) {
    const named = findAll(paths.slice(0, NAMED)).map((skill, at) => [
      at > 0 && ", ",
      skillLink(skill)
    ]);
    return [
      named,
      paths.length > NAMED && ` and ${(paths.length - NAMED).toLocaleString("en")} more`
    ];
  }

  // server/app/src/render/report/page/overview.ts
  var MEASURES = [
    ["Skills", (totals) => totals.skills],
    ["Failing pairs", (totals) => totals.pairs.fail + totals.pairs.critical],
    ["Clusters", (totals) => totals.clusters],
    ["Duplicate triggers", (totals) => totals.duplicate_triggers]
  ];
  function summary() {
    const { health, totals, comparison: comparison2 } = report;
    const was = (before) => el("span.muted", ` was ${before}`);
    const tiles = MEASURES.map(
      ([label, of]) => el(
        "div.tile",
        el("span", label),
        el(
          "p",
          el("b", of(totals).toLocaleString("en")),
          comparison2 && was(`${of(comparison2.totals_before)}`)
        )
      )
    );
    const counts = { ...totals.findings, low: totals.findings.low - totals.hints };
    const findings = ["critical", "high", "medium", "low"].map(
      (level) => el("span", el("b", counts[level].toLocaleString("en")), " ", severity(level))
    );
    return el(
      "div.card.summary",
      el(
        "div.tile.health",
        el("span", "Health"),
        el(
          "p",
          el("b", health.toFixed(1)),
          el("span.muted", " of 100"),
          comparison2 && [",", was(comparison2.health_before.toFixed(1))]
        ),
        bar(health / 100)
      ),
      tiles,
      el(
        "p.findings",
        el("span.muted", "Findings"),
        findings,
        totals.hints > 0 && el("span.muted", `and ${count(totals.hints, "hint")}`),
        totals.files > totals.skills && el("span.muted", `${count(totals.files, "file")}; copies count once`)
      ),
      el("p.findings", el("span.muted", "Evidence"), evidence())
    );
  }
  function evidence() {
    const { pairs_confirmed, pairs_dismissed, tests: tests2, tests_judged, tests_observed } = report.verified;
    const failing = report.failures.filter((failure) => failure.verified).length;
    const hints = report.failures.length - failing;
    const pairs2 = pairs_confirmed + pairs_dismissed === 0 ? "Every overlap is predicted; `skill-analyzer verify` asks a real model." : `A real model confirmed ${count(pairs_confirmed, "pair")} and dismissed ${pairs_dismissed}. Other overlaps are predicted.`;
    return [
      el("span", prose(pairs2)),
      tests2 > 0 && el(
        "span",
        `${count(tests2, "trigger test")} (${tests_judged} judged, ${tests_observed} observed): `,
        `${failing} failing, and ${count(hints, "unverified hint")}.`
      )
    ];
  }
  function topEdits() {
    const last = report.top_edits.at(-1);
    if (!last) return null;
    const lead = `Each was tried after those above it. Together they are predicted to take health to ${last.health_after.toFixed(1)}. Paste each over the old field.`;
    return section(
      "edits",
      "The edits that would raise health most",
      lead,
      el("ol.card.edits", report.top_edits.map(topEdit)),
      !inEditor && el(
        "p.after",
        prose(
          "Keep this file. After your edits, `skill-analyzer report --against THIS-FILE` shows what they changed."
        )
      )
    );
  }
  function topEdit(edit) {
    const [a, b] = findAll(edit.skills);
    const pair = b && a?.pairs.get(b);
    const { merge } = edit;
    const fewer = edit.findings_cleared > 0 && `${count(edit.findings_cleared, "finding")} fewer`;
    return el(
      "li",
      el(
        "div.gain",
        el("b", `+${edit.gain.toFixed(edit.gain < 0.1 ? 3 : 2)}`),
        el("span.muted", fewer)
      ),
      el(
        "div",
        el(
          "h3",
          pair ? pairLink(pair, prose(edit.title)) : link({ skill: edit.skills[0] ?? "" }, prose(edit.title))
        ),
        merge && el(
          "p.muted",
          "Move what only ",
          el("code", merge.from),
          " says into ",
          el("code", merge.into),
          ", then delete it and point its hand-offs there."
        ),
        edit.changes.map((change) => fileChange(change, true))
      )
    );
  }
  function comparison() {
    if (!report.comparison) return null;
    const changes = table(["Before", "After", "Pair"], report.comparison.pairs, (pair) => [
      pair.before ?? "\u2013",
      pair.after ?? "\u2013",
      `${labelOf(pair.a)} and ${labelOf(pair.b)}`
    ]);
    return section(
      "comparison",
      "Before and after",
      "The pairs whose overlap changed band. A dash is a pair that passes, or isn\u2019t there.",
      report.comparison.warnings.map((warning) => el("p.warning.warn", warning)),
      changes
    );
  }
  function costs() {
    const budgets = report.budgets.toSorted((x, y) => y.used / y.limit - x.used / x.limit);
    const most = report.rules[0]?.points ?? 1;
    return [
      report.rules.length > 0 && section(
        "rules",
        "What costs health",
        prose("`skill-analyzer explain RULE` says why each matters."),
        table(["Points", "Rule", "Findings", "Skills"], report.rules, (rule) => [
          el("span.meter", el("b", rule.points.toLocaleString("en")), bar(rule.points / most)),
          rule.rule,
          rule.findings,
          rule.skills
        ])
      ),
      budgets.length > 0 && section(
        "budgets",
        "Listing budget",
        "Past a host\u2019s limit, some descriptions are cut or left out.",
        table(
          ["Used", "Host", "Installed together", "Skills", "Characters"],
          budgets,
          ({ used, limit, ...budget }) => [
            el(
              "span.meter",
              el("b", `${Math.round(used / limit * 100)}%`),
              bar(used / limit, used > limit ? "fail" : "plain"),
              used > limit && "over"
            ),
            budget.host,
            prose(budget.set),
            budget.skills,
            `${used.toLocaleString("en")} of ${limit.toLocaleString("en")}`
          ]
        )
      )
    ];
  }

  // server/app/src/render/report/page/theme.ts
  var KEY = "skill-analyzer.theme";
  function themeSwitch() {
    const root = document.documentElement;
    const editor = document.body.className.includes("light") ? "light" : "dark";
    const first = inEditor ? editor : storage()?.getItem(KEY);
    if (first) root.dataset.theme = first;
    const flip = () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
      storage()?.setItem(KEY, root.dataset.theme);
    };
    return button("plain", flip, "Light / dark");
  }
  function storage() {
    try {
      return localStorage;
    } catch {
      return void 0;
    }
  }

  // server/app/src/render/report/page/main.ts
  var SECTIONS = [
    "edits",
    "heatmap",
    "conflicts",
    "tests",
    "clusters",
    "duplicates",
    "skills",
    "budgets"
  ];
  function scrollTo(id) {
    document.getElementById(id)?.scrollIntoView();
  }
  function sectionLink(id) {
    const element = link({ section: id }, id);
    element.addEventListener("click", () => scrollTo(id));
    return element;
  }
  function heading() {
    const { name, commit } = report.library ?? {};
    document.title = name ? `${name}: skill report` : "Skill report";
    return el(
      "h1",
      name,
      el("span.and", " skill report", commit && [" at ", el("code", commit.slice(0, 10))])
    );
  }
  function footer() {
    const model = report.semantic ? "" : " Its predictions were made without the embedding model.";
    return el("footer", `Made by skill-analyzer.${model}`);
  }
  var main = el("main", summary(), comparison(), topEdits(), explorer(), costs());
  var links2 = SECTIONS.filter((id) => main.querySelector(`#${id}`)).map(sectionLink);
  document.body.append(el("header.top", heading(), el("nav", links2), themeSwitch()), main, footer());
  if (view.section) scrollTo(view.section);
  else if (FILTERS.some((key) => view[key])) scrollTo("explorer");
  startDialog();
})();
