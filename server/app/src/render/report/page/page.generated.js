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
  function paged(holder, items, first, show) {
    let shown = 0;
    const more = button("more", () => {
      const from = shown;
      extend(Math.max(first, 50));
      holder.children[from]?.querySelector("button")?.focus();
    });
    const extend = (by) => {
      holder.append(...el("div", items.slice(shown, shown += by).map(show)).childNodes);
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
      cells(item).map((cell) => el("td", cell))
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
  var skills = report.skills.map((skill, at) => {
    const text = data.texts[at];
    const searched = `${skill.name} ${skill.path} ${text.listing}`.toLowerCase();
    return { ...skill, ...text, pairs: /* @__PURE__ */ new Map(), searched };
  });
  var byPath = new Map(skills.map((skill) => [skill.path, skill]));
  function find(path) {
    return byPath.get(path);
  }
  function findAll(paths) {
    return paths.flatMap((path) => find(path) ?? []);
  }
  var rows = findAll(report.heatmap.skills);
  var pairs = report.heatmap.cells.map(([row, column, overlap]) => {
    const [, warn, fail] = report.heatmap.bands;
    const band = overlap > fail ? "critical" : overlap > warn ? "fail" : "warn";
    return { a: rows[row], b: rows[column], overlap, band };
  }).sort((x, y) => y.overlap - x.overlap);
  for (const pair of pairs) {
    pair.a.pairs.set(pair.b, pair);
    pair.b.pairs.set(pair.a, pair);
  }
  for (const conflict of report.conflicts) {
    const [a, b] = findAll([conflict.a, conflict.b]);
    const pair = b && a?.pairs.get(b);
    if (pair) Object.assign(pair, { a, b, conflict });
  }
  report.clusters.forEach((cluster, at) => {
    for (const skill of findAll(cluster.skills)) skill.cluster = at + 1;
  });

  // server/app/src/render/report/page/marks.ts
  var LARGEST_DIFF = 25e4;
  var CONTEXT = 9;
  function shared(skill, other) {
    const text = skill.listing;
    const levels = new Uint8Array(text.length);
    const paint = (own, theirs, level) => {
      const keys = new Set(theirs.map(([, , key]) => key));
      let last = -2;
      for (const [start, end] of own.filter(([, , key]) => keys.has(key))) {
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
  function changed(change, short = false) {
    const words = (text) => text.trimEnd().match(/\s*(?:[\p{L}\p{N}_-]+|\S)/gu) ?? [];
    const { before, after } = change.listing ?? change.lines;
    const runs = joined(diff(words(before), words(after)));
    return runs.map(([kind, run], at) => {
      if (kind !== "same")
        return [/^\s*/.exec(run[0] ?? "")?.[0], el(kind, run.join("").trimStart())];
      const head = at === 0 ? 0 : CONTEXT;
      const tail = at === runs.length - 1 ? 0 : CONTEXT;
      if (!short || run.length <= head + tail + 3) return run.join("");
      return `${run.slice(0, head).join("")} \u2026${run.slice(run.length - tail).join("")}`;
    });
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
    const width = next.length + 1;
    const common = new Uint32Array((old.length + 1) * width);
    const at = (i, j) => common[i * width + j] ?? 0;
    for (let i = old.length - 1; i >= 0; i--) {
      for (let j = next.length - 1; j >= 0; j--) {
        const skipping = Math.max(at(i + 1, j), at(i, j + 1));
        common[i * width + j] = old[i] === next[j] ? at(i + 1, j + 1) + 1 : skipping;
      }
    }
    const runs = [];
    for (let i = 0, j = 0; i < old.length || j < next.length; ) {
      const removes = j === next.length || i < old.length && at(i + 1, j) >= at(i, j + 1);
      const kind = old[i] === next[j] ? "same" : removes ? "del" : "ins";
      if (runs.at(-1)?.[0] !== kind) runs.push([kind, []]);
      runs.at(-1)?.[1].push((kind === "del" ? old[i] : next[j]) ?? "");
      if (kind !== "ins") i++;
      if (kind !== "del") j++;
    }
    return runs;
  }

  // server/app/src/render/report/page/details.ts
  var dialog = set(document.createElement("dialog"), { "aria-labelledby": "dialog-title" });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  function open(title, ...body) {
    const close = button("close", () => dialog.close(), "Close");
    const heading = set(el("h2", title), { id: "dialog-title" });
    fill(dialog, el("div.sheet", el("header", heading, close), body));
    if (!dialog.open) dialog.showModal();
    close.focus();
  }
  function score(pair) {
    return el(`span.score.${pair.band}`, pair.overlap);
  }
  function severity(level) {
    const tone = { critical: "critical", high: "fail", medium: "warn", low: "quiet" }[level];
    return el(`span.tag.${tone}`, level);
  }
  function skillLink(skill) {
    return set(
      button("link", () => openSkill(skill), skill.name),
      { title: skill.path }
    );
  }
  function pairLink(pair) {
    return button("link", () => openPair(pair), pair.a.name, el("span.and", " and "), pair.b.name);
  }
  function openPair(pair) {
    const { a, b, conflict } = pair;
    const side = (skill, other) => el(
      "div.side",
      el("h3", skillLink(skill)),
      el("p.path", skill.path),
      el("p.text", shared(skill, other))
    );
    open(
      [a.name, el("span.and", " and "), b.name],
      el(
        "p.facts",
        el("span", "Overlap ", score(pair), ` ${pair.band}`),
        conflict && facts(conflict)
      ),
      el("div.sides", side(a, b), side(b, a)),
      el("p.key", el("mark", "shared words"), " ", el("mark.trigger", "shared trigger")),
      conflict && verdict(pair, conflict),
      conflict?.resolution ? fix(pair, conflict) : untried(pair)
    );
  }
  function facts(conflict) {
    const parts = Object.entries(conflict.collision_parts).map(
      ([name, it]) => `${name} ${it.toFixed(2)}`
    );
    return [
      conflict.class && el("span.tag.quiet", conflict.class),
      el(
        "span",
        `Collision ${conflict.collision.toFixed(2)}, ${conflict.collision_band} (${parts.join(", ")})`
      ),
      conflict.needs_both_plugins && el("span", "It takes both plugins installed")
    ];
  }
  function verdict(pair, { advice, resolution }) {
    const ambiguous = resolution?.ambiguous;
    const chance = (skill, at) => `${skill.name} ${Math.round((ambiguous?.probabilities[at] ?? 0) * 100)}%`;
    const name = (path) => el("code", find(path)?.name ?? path);
    return [
      ambiguous && [
        el("h3", "The most ambiguous request"),
        el(
          "p",
          el("q", ambiguous.query),
          ` (${ambiguous.origin}): ${chance(pair.a, 0)}, ${chance(pair.b, 1)}.`
        )
      ],
      el("h3", `Advice: ${advice.action} `, el("span.and", `${advice.confidence} confidence`)),
      el(
        "p",
        prose(advice.reason),
        advice.merge && [" Move ", name(advice.merge.from), " into ", name(advice.merge.into), "."]
      )
    ];
  }
  function fix(pair, { advice, resolution }) {
    if (!resolution) return null;
    const after = resolution.overlap_after;
    const title = advice.merge && resolution.strategy !== "merge" ? "Or keep both" : "The fix";
    const side = (skill) => {
      const change = resolution.changes.find((change2) => change2.path === skill.path);
      return el(
        "div.side",
        el("h3", skill.name),
        change ? el("p.text", changed(change)) : el("p.empty", "No change.")
      );
    };
    return [
      el("h3", `${title} `, after !== null && el("span.and", `overlap ${pair.overlap} \u2192 ${after}`)),
      el("p", prose(resolution.summary)),
      resolution.changes.length > 0 && el("div.sides", side(pair.a), side(pair.b))
    ];
  }
  function untried({ a, b }) {
    const word = (text) => /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
    const hasFiles = [a, b].every((skill) => /skill\.md$/i.test(skill.path));
    return [
      el("h3", "The fix"),
      el(
        "p",
        prose("New wording is tried for the worst pairs only; `--top` sets how many."),
        hasFiles && " For this one, run:"
      ),
      hasFiles && el("pre", `skill-analyzer compare ${word(a.path)} ${word(b.path)}`)
    ];
  }
  function openSkill(skill) {
    const findings = skill.findings.map(
      ([level, rule, message]) => el("li", severity(level), el("span", el("b", rule), " ", prose(message)))
    );
    const rivals = [...skill.pairs.values()].slice(0, 20).map((pair) => el("li", score(pair), pairLink(pair)));
    open(
      skill.name,
      el(
        "p.facts",
        el("span", skill.health === null ? "Not reported on" : `Health ${skill.health} of 100`),
        el("span.path", skill.path)
      ),
      el("div.side", el("p.text", skill.listing || "It has no description.")),
      findings.length > 0 && [el("h3", "Findings"), el("ul.rows", findings)],
      rivals.length > 0 && [el("h3", "Rivals"), el("ul.rows", rivals)]
    );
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
  function heatmap(rows2, pairs2, narrow) {
    if (rows2.length === 0) return el("p.empty", "No pairs.");
    const [pages, shown] = [split(rows2), new Set(pairs2)];
    const [holder, status] = [el("div.scroll"), set(el("span"), { "aria-live": "polite" })];
    let at = 0;
    const turn = (by) => {
      at = (at + by + pages.length) % pages.length;
      const page = pages[at] ?? [];
      const first = rows2.indexOf(page[0]) + 1;
      fill(
        status,
        `Skills ${first} to ${first + page.length - 1} of ${rows2.length.toLocaleString("en")}`
      );
      fill(holder, grid(page, shown, narrow));
    };
    turn(0);
    const pager = pages.length > 1 && el(
      "div.pager",
      status,
      button("plain", () => turn(-1), "Previous"),
      button("plain", () => turn(1), "Next")
    );
    return el("div.card", el("div.toolbar", legend(pages.length > 1), pager), holder);
  }
  function split(rows2) {
    const pages = [];
    for (let start = 0; start < rows2.length; ) {
      let end = Math.min(start + ROWS, rows2.length);
      const cut = rows2[end]?.cluster;
      if (cut && rows2[start]?.cluster !== cut) while (rows2[end - 1]?.cluster === cut) end--;
      pages.push(rows2.slice(start, end));
      start = end;
    }
    return pages;
  }
  function legend(isPaged) {
    const [pass, warn, fail] = report.heatmap.bands;
    const key = (kind, label) => el("span", el(`i.swatch.${kind}`), label);
    return el(
      "div.legend",
      key("warn", `${pass + 1}\u2013${warn} warn`),
      key("fail", `${warn + 1}\u2013${fail} fail`),
      key("critical", `${fail + 1}\u2013100 critical`),
      key("together", "one cluster"),
      isPaged && el("span", "+N: rivals on other pages")
    );
  }
  function grid(page, shown, narrow) {
    const open2 = /* @__PURE__ */ new Map();
    const cell = (skill, other) => {
      const pair = skill.pairs.get(other);
      if (!pair || !shown.has(pair)) {
        const together = skill.cluster && skill.cluster === other.cluster;
        return el(skill === other ? "td.self" : together ? "td.together" : "td");
      }
      const label = `${skill.name} and ${other.name}: overlap ${pair.overlap}, ${pair.band}`;
      const element = set(el(`td.${pair.band}`, pair.overlap), { title: label, "aria-label": label });
      open2.set(element, () => openPair(pair));
      return element;
    };
    const row = (skill) => {
      const elsewhere = [...skill.pairs].filter(
        ([other, pair]) => shown.has(pair) && !page.includes(other)
      );
      const label = set(el("th", el("span", skill.name)), {
        scope: "row",
        title: `${skill.path}: show its rivals`
      });
      open2.set(label, () => narrow(skill));
      const rest = el("td.elsewhere", elsewhere.length > 0 && `+${elsewhere.length}`);
      if (elsewhere.length > 0) {
        set(rest, { title: `${count(elsewhere.length, "more rival")}: show them` });
        open2.set(rest, () => narrow(skill));
      }
      return el(
        "tr",
        label,
        page.map((other) => cell(skill, other)),
        rest
      );
    };
    const columns = page.map((skill) => set(el("th", el("span", skill.name)), { scope: "col" }));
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
      ({ target }) => open2.get(target.closest("td, th"))?.()
    );
    body.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move) {
        const y = cells.findIndex((line2) => line2.includes(stop));
        const line = cells[y + move[0]] ?? [];
        const x = (cells[y]?.indexOf(stop) ?? 0) + move[1];
        line[Math.max(0, Math.min(x, line.length - 1))]?.focus();
      } else if (event.key === "Enter" || event.key === " ") open2.get(stop)?.();
      else return;
      event.preventDefault();
    });
    if (page.length <= ROWS / 2) table2.classList.add("roomy");
    return set(table2, { role: "grid", "aria-label": "Overlap of each pair of skills" });
  }

  // server/app/src/render/report/page/explorer.ts
  var NAMED = 12;
  function explorer() {
    const search = set(document.createElement("input"), {
      type: "search",
      placeholder: "Search names and descriptions",
      "aria-label": "Search",
      "aria-keyshortcuts": "/"
    });
    const [, warn, fail] = report.heatmap.bands;
    const floor = select("Overlap", [
      ["0", "Any overlap"],
      [`${warn}`, `Above ${warn}`],
      [`${fail}`, `Above ${fail}`]
    ]);
    const actions = ["MERGE", "ABSORB", "DISAMBIGUATE"].map((it) => [it, it]);
    const action = select("Advice", [["", "Any advice"], ...actions]);
    const plugins = [...new Set(skills.flatMap((skill) => skill.plugin ?? []))].sort();
    const plugin = select("Plugin", [["", "Any plugin"], ...plugins.map((it) => [it, it])]);
    const [chip, results] = [el("span"), el("div")];
    const status = set(el("span.status"), { role: "status" });
    const filters = set(
      el("div.filters", search, floor, action, plugins.length > 1 && plugin, chip, status),
      { role: "search" }
    );
    let focus;
    const narrow = (to) => {
      focus = to;
      search.value = "";
      update();
      results.scrollIntoView();
      (chip.querySelector("button") ?? search).focus({ preventScroll: true });
    };
    const update = () => {
      const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
      const matching = new Set(
        skills.filter(
          (skill) => (!focus || focus.skills.has(skill)) && (!plugin.value || skill.plugin === plugin.value) && terms.every((term) => skill.searched.includes(term))
        )
      );
      const shown = pairs.filter(
        (pair) => (matching.has(pair.a) || matching.has(pair.b)) && pair.overlap > Number(floor.value) && (!action.value || pair.conflict?.advice.action === action.value)
      );
      fill(status, `${count(matching.size, "skill")}, ${count(shown.length, "pair")}`);
      fill(
        chip,
        focus && set(
          button("chip", () => narrow(), `${focus.label} \u2715`),
          { title: "Show all skills" }
        )
      );
      fill(results, sections(matching, shown, narrow));
    };
    filters.addEventListener("input", update);
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === search) return;
      event.preventDefault();
      search.focus();
    });
    update();
    return el("div", filters, set(results, { id: "results" }));
  }
  function select(label, options) {
    const element = set(document.createElement("select"), { "aria-label": label });
    return fill(
      element,
      options.map(([value, text]) => set(el("option", text), { value }))
    );
  }
  function sections(matching, shown, narrow) {
    const paired = new Set(shown.flatMap((pair) => [pair.a, pair.b]));
    const matches = (found) => findAll(found.skills).some((it) => matching.has(it));
    const toSkill = (skill) => narrow({ label: `Rivals of ${skill.name}`, skills: /* @__PURE__ */ new Set([skill]) });
    const scored = [...matching].filter((skill) => skill.health !== null);
    return [
      section(
        "heatmap",
        "Heatmap",
        "How likely a request is to fit both skills, from 0 to 100. Open a cell to see why, and the fix.",
        heatmap(
          rows.filter((skill) => paired.has(skill)),
          shown,
          toSkill
        )
      ),
      section(
        "conflicts",
        "Conflicts",
        null,
        table(["Overlap", "Pair", "Advice", "Shared"], shown, conflictRow)
      ),
      section(
        "clusters",
        "Clusters",
        "Skills that are connected by failing pairs, and the words they fight over.",
        clusters(matches, narrow)
      ),
      section(
        "duplicates",
        "Duplicate triggers",
        null,
        table(
          ["Severity", "Phrase", "Claimed by"],
          report.duplicate_triggers.filter(matches),
          (found) => [severity(found.severity), el("q", found.phrase), links(found.skills)]
        )
      ),
      section(
        "skills",
        "Skills",
        "The least healthy first.",
        table(
          ["Health", "Skill", "Findings"],
          scored.sort((x, y) => x.health - y.health),
          (skill) => [
            el("span.meter", el("b", skill.health), bar(skill.health / 100)),
            skillLink(skill),
            el("span.muted", [...new Set(skill.findings.map(([, rule]) => rule))].join(", "))
          ]
        )
      )
    ];
  }
  function conflictRow(pair) {
    const { advice, shared_triggers = [], shared_keywords = [] } = pair.conflict ?? {};
    const words = [...shared_triggers.map((it) => `\u201C${it}\u201D`), ...shared_keywords].slice(0, 4);
    return [
      score(pair),
      pairLink(pair),
      advice && el("span.advice", advice.action, el("span.muted", ` ${advice.confidence}`)),
      el("span.muted", words.join(", "))
    ];
  }
  function clusters(matches, narrow) {
    const numbered = report.clusters.map((cluster, at) => ({
      ...cluster,
      label: `Cluster ${at + 1}`
    }));
    const found = numbered.filter(matches);
    if (found.length === 0) return el("p.empty", "None.");
    const cards = el("div.cards");
    const more = paged(
      cards,
      found,
      6,
      ({ label, skills: skills2, keywords, worst_overlap }) => el(
        "div.card.cluster",
        el(
          "h3",
          button("link", () => narrow({ label, skills: new Set(findAll(skills2)) }), label),
          el("span.and", ` ${count(skills2.length, "skill")}, overlap up to ${worst_overlap}`)
        ),
        el(
          "p",
          keywords.map((word) => [el("mark", word), " "])
        ),
        el("p", links(skills2))
      )
    );
    return [cards, more];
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
    const findings = ["critical", "high", "medium", "low"].map(
      (level) => el("span", el("b", totals.findings[level].toLocaleString("en")), " ", severity(level))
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
        totals.files > totals.skills && el("span.muted", `${count(totals.files, "file")}; copies count once`)
      )
    );
  }
  function topEdits() {
    const last = report.top_edits.at(-1);
    if (!last) return null;
    const lead = `Each was tried after those above it. Together they would take health to ${last.health_after.toFixed(2)}.`;
    return section(
      "edits",
      "The edits that would raise health most",
      lead,
      el("ol.card.edits", report.top_edits.map(topEdit))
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
        el("h3", pair ? button("link", () => openPair(pair), edit.title) : prose(edit.title)),
        merge && el(
          "p.muted",
          "Move what only ",
          el("code", merge.from),
          " says into ",
          el("code", merge.into),
          ", then delete it and point its hand-offs there."
        ),
        edit.changes.map(
          (change) => el("p.change", el("code", change.path), " ", changed(change, true))
        )
      )
    );
  }
  function comparison() {
    if (!report.comparison) return null;
    const name = (path) => find(path)?.name ?? path;
    const changes = table(["Before", "After", "Pair"], report.comparison.pairs, (pair) => [
      pair.before ?? "\u2013",
      pair.after ?? "\u2013",
      `${name(pair.a)} and ${name(pair.b)}`
    ]);
    return section(
      "comparison",
      "Before and after",
      "The pairs whose overlap changed band.",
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

  // server/app/src/render/report/page/main.ts
  var SECTIONS = ["edits", "heatmap", "conflicts", "clusters", "duplicates", "skills", "budgets"];
  function themeSwitch() {
    const root = document.documentElement;
    const editor = document.body.className;
    if (editor.includes("vscode-")) root.dataset.theme = editor.includes("light") ? "light" : "dark";
    const flip = () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    };
    return button("plain", flip, "Light / dark");
  }
  var main = el("main", summary(), comparison(), topEdits(), explorer(), costs());
  var links2 = SECTIONS.filter((id) => main.querySelector(`#${id}`)).map(
    (id) => set(el("a", id), { href: `#${id}` })
  );
  var model = report.semantic ? "" : " These were made without the embedding model.";
  document.body.append(
    el("header.top", el("h1", "Skill library report"), el("nav", links2), themeSwitch()),
    main,
    el(
      "footer",
      `Made by skill-analyzer. Scores predict an agent\u2019s choice; they don\u2019t observe it.${model}`
    ),
    dialog
  );
})();
