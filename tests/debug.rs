//! The commands that debug one skill, through the binary.

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, skill_text};

const PR_REVIEW: &str = "Reviews a pull request for correctness and style. \
    Use when user says: review my PR, check this pull request.";
const SCAN: &str = "scan my diff for security holes";
const SUITE: &str = "skills/pr-review/evals/eval_queries.json";

fn library() -> Sandbox {
    Sandbox::with_skills(&[
        ("pr-review", PR_REVIEW),
        (
            "release-notes",
            "Writes release notes from merged pull requests. Use when drafting a changelog for a \
             release, announcing a new version to customers, or summarising merged pull requests.",
        ),
        (
            "branch-cleanup",
            "Deletes merged branches from a git repository. Use when pruning stale branches, \
             removing remote branches after a pull request, or listing unmerged branches.",
        ),
        (
            "trip-planner",
            "Plans a holiday trip day by day. Use when planning a weekend trip, comparing hotels \
             for a trip, building a packing list, booking ferry tickets, or finding hiking routes \
             near a city. Not for filing travel expenses.",
        ),
    ])
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.run(&[args, &["--semantic", "off"]].concat())
}

fn json(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.json(&[args, &["--semantic", "off"]].concat())
}

fn suite(fire: &[&str], stay_out: &[&str]) -> String {
    let sides = [(fire, true), (stay_out, false)].into_iter();
    let cases = sides.flat_map(|(queries, label)| {
        queries.iter().map(move |query| json!({"query": query, "should_trigger": label}))
    });
    serde_json::to_string_pretty(&cases.collect::<Vec<_>>()).unwrap()
}

fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_missed_request_is_diagnosed_and_wins_after_the_rewrite() {
    let sandbox = library();
    let audit = json(&sandbox, &["audit", "pr-review", "--query", SCAN]);
    assert_eq!((&audit["failure_mode"], &audit["root_cause"]), (&json!("F1"), &json!("T1")));
    assert!(audit["explanation"].as_str().unwrap().contains("\"security\""), "{audit}");
    assert!(audit["hint"].as_str().unwrap().contains("\"scan\""));
    assert_eq!(audit["tests"]["T1"]["result"], "fail");

    assert_eq!(run(&sandbox, &["rewrite", "pr-review", "--query", SCAN, "--write"]).code, 0);
    let best = &json(&sandbox, &["rank", SCAN])["results"][0]["ranking"][0];
    assert_eq!(best["name"], "pr-review");
    assert!(best["probability"].as_f64().unwrap() >= 0.5);
    let audit = json(&sandbox, &["audit", "pr-review", "--query", SCAN]);
    assert_eq!((&audit["failure_mode"], &audit["root_cause"]), (&Value::Null, &Value::Null));
}

#[test]
fn each_way_of_failing_gets_its_own_mode() {
    let sandbox = library();
    let verdict = |args: &[&str]| {
        let audit = json(&sandbox, &[&["audit"], args].concat());
        format!("{} {}", audit["failure_mode"], audit["root_cause"]).replace('"', "")
    };
    assert_eq!(
        verdict(&["pr-review", "--not", "check this pull request for merge conflicts"]),
        "F2 T3"
    );
    assert!(
        verdict(&["pr-review", "--query", "write release notes for a new version"])
            .starts_with("F4")
    );
    assert_eq!(verdict(&["trip-planner"]), "null null");

    sandbox.write(
        "skills/deploy/SKILL.md",
        "---\nname: deploy\ndescription: Deploys the site.\ndisable-model-invocation: true\n---\n",
    );
    assert_eq!(verdict(&["deploy", "--query", "deploy the site"]), "F1 manual-only");
    sandbox.write("skills/bare/SKILL.md", "# Bare\n");
    assert_eq!(verdict(&["bare"]), "F1 missing-frontmatter");
}

#[test]
fn a_skills_text_stays_text_in_markdown() {
    let sandbox = library();
    sandbox.skill(
        "odd",
        "Folds paper cranes <script>x</script> [a](https://example.com) ``` | \u{1b}[31m.",
    );
    let page =
        run(&sandbox, &["audit", "odd", "--query", "make a swan", "--format", "markdown"]).stdout;
    assert!(page.starts_with("# Audit of odd") && page.contains("## The six tests"), "{page}");
    let prose = page.split("\n````").step_by(2).collect::<String>();
    assert!(prose.contains("\\<script\\>") && !prose.contains("<script>"), "{page}");
    assert!(!run(&sandbox, &["audit", "odd"]).stdout.contains('\u{1b}'));
}

#[test]
fn bad_input_is_refused() {
    let sandbox = library();
    for (args, message) in [
        (&["audit", "pr-reviw"][..], "did you mean `pr-review`?"),
        (&["rewrite", "pr-review", "--query", " "], "a query is empty"),
        (&["negative", "pr-review", "--query", "x y", "--not", "x y"], "both --query and --not"),
        (&["compare", "pr-review", "skills/pr-review"], "the same skill"),
        (&["test"], "no skill has trigger tests"),
    ] {
        let outcome = run(&sandbox, args);
        assert!(
            outcome.code == 2 && outcome.stderr.contains(message),
            "{args:?}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn a_suite_names_each_winner_and_fails_the_run() {
    let sandbox = library();
    sandbox.write(SUITE, suite(&["review my PR"], &["plan a weekend trip"]));
    assert_eq!(run(&sandbox, &["test"]).code, 0);

    sandbox.write(SUITE, suite(&["review my PR", SCAN], &["plan a weekend trip"]));
    assert_eq!(run(&sandbox, &["test", "pr-review"]).code, 1);
    let report = json(&sandbox, &["test"]);
    let results = &report["suites"][0]["results"];
    assert_eq!(texts(results, "result"), ["pass", "fail", "pass"]);
    let winners = [0, 1, 2].map(|at| results[at]["winner"].as_str());
    assert_eq!(winners, [Some("pr-review"), None, Some("trip-planner")]);
    assert!(results[1]["reason"].as_str().unwrap().contains("security"));
    assert_eq!(report["suites"][0]["verdict"], "unverified: only the router expects 1 failure");
}

#[test]
fn a_draft_quotes_the_author_and_is_saved_only_when_asked() {
    let sandbox = library();
    let draft = &json(&sandbox, &["test", "pr-review", "--generate"])["suites"][0];
    let queries = texts(&draft["results"], "query");
    assert_eq!(queries[..2], ["review my PR", "check this pull request"]);
    assert!(draft["needs"].to_string().contains("A language model can draft"), "{draft}");
    assert!(!sandbox.root.join("skills/pr-review/evals").exists());

    assert_eq!(run(&sandbox, &["test", "pr-review", "--generate", "--write"]).code, 0);
    let saved: Value = serde_json::from_str(&sandbox.read(SUITE)).unwrap();
    assert_eq!(texts(&saved, "query"), queries);
}

#[test]
fn saving_keeps_every_query_and_field() {
    let sandbox = library();
    let kept = r#"{"query": "look over my branch", "should_trigger": true, "ticket": 41}"#;
    sandbox.write(SUITE, format!("[\n  {kept}\n]\n"));
    assert_eq!(run(&sandbox, &["test", "pr-review", "--generate", "--write"]).code, 0);
    let text = sandbox.read(SUITE);
    assert!(text.contains(kept) && text.contains("check this pull request"), "{text}");
}

#[test]
fn a_file_that_cant_be_read_as_tests_is_never_overwritten() {
    let sandbox = library();
    let broken =
        "[\n  {\"query\": \"review my PR\", \"should_trigger\": true},\n  {\"query\": }\n]\n";
    for (content, message) in
        [(broken, "eval_queries.json:3:"), ("{\"notes\": [1]}", "is left alone")]
    {
        sandbox.write(SUITE, content);
        let outcome = run(&sandbox, &["test", "pr-review", "--generate", "--write"]);
        assert!(outcome.code == 2 && outcome.stderr.contains(message), "{}", outcome.stderr);
        assert_eq!(sandbox.read(SUITE), content);
    }
}

#[test]
fn a_rewrite_keeps_the_authors_words_and_every_other_byte() {
    let sandbox = library();
    let old = format!(
        "---\r\nname: pr-review # mine\r\ndescription: >\r\n  {PR_REVIEW}\r\nlicense: MIT\r\n---\r\nBody\r\n"
    );
    sandbox.write("skills/pr-review/SKILL.md", &old);
    let rewrite = json(&sandbox, &["rewrite", "pr-review", "--query", SCAN]);
    assert_eq!(rewrite["description"], format!("{}, {SCAN}.", PR_REVIEW.trim_end_matches('.')));
    assert_eq!(texts(&rewrite["changes"], "finding"), ["keyword-coverage"]);
    assert_eq!(rewrite["risks"][0], json!({"mode": "F1", "before": "high", "after": "low"}));
    assert_eq!(sandbox.read("skills/pr-review/SKILL.md"), old);

    run(&sandbox, &["rewrite", "pr-review", "--query", SCAN, "--write"]);
    let new = sandbox.read("skills/pr-review/SKILL.md");
    assert!(new.starts_with("---\r\nname: pr-review # mine\r\ndescription: >\r\n"), "{new}");
    assert!(
        new.ends_with("\r\nlicense: MIT\r\n---\r\nBody\r\n")
            && !new.replace("\r\n", "").contains('\n')
    );
    assert_eq!(json(&sandbox, &["rewrite", "pr-review", "--query", SCAN])["changed"], false);
}

#[test]
fn the_first_response_line_gives_way_to_the_hosts_limit() {
    let sandbox = library();
    let padding = " Reads each hunk.".repeat((1024 - PR_REVIEW.len() - 40) / 17);
    sandbox.skill("pr-review", &PR_REVIEW.replacen('.', &format!(".{padding}"), 1));
    let rewrite = json(&sandbox, &["rewrite", "pr-review", "--query", SCAN, "--first-response"]);
    let description = rewrite["description"].as_str().unwrap();
    assert!(description.len() <= 1024 && description.ends_with("security holes."), "{description}");
}

#[test]
fn examples_in_the_body_become_triggers() {
    let sandbox = library();
    let body = "\n## When to use\n\n- \"why is my loaf flat\"\n- \"feed my starter\"\n";
    sandbox.write(
        "skills/sourdough/SKILL.md",
        skill_text("sourdough", "Schedules a sourdough bake.") + body,
    );
    let description = &json(&sandbox, &["rewrite", "sourdough", "--first-response"])["description"];
    let wanted = "Schedules a sourdough bake. Use when user says: why is my loaf flat, feed my starter. First";
    assert!(description.as_str().unwrap().starts_with(wanted), "{description}");
}

#[test]
fn iterating_learns_nothing_from_the_requests_that_it_holds_back() {
    let sandbox = library();
    let fire = [
        "scan my diff for typos",
        "proofread my patch notes",
        "inspect my commit for secrets",
        "vet my changeset for races",
        "critique my migration script",
    ];
    let stay_out = [
        "plan a weekend trip",
        "prune stale branches",
        "draft a changelog",
        "book ferry tickets",
        "bake a lemon cake",
    ];
    sandbox.write(SUITE, suite(&fire, &stay_out));
    // What only the router expects to fail is a hint, unless the profile is strict.
    assert_eq!(json(&sandbox, &["rewrite", "pr-review", "--iterate"])["changed"], false);
    let rewrite = json(&sandbox, &["rewrite", "pr-review", "--iterate", "--profile", "strict"]);
    let held: Vec<&str> =
        rewrite["held_out"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert_eq!(held.len(), 4);
    assert!((2..=6).contains(&rewrite["rounds"].as_array().unwrap().len()));
    let description = rewrite["description"].as_str().unwrap();
    assert!(held.iter().all(|query| !description.contains(query)), "{description}");
    assert!(description.contains("vet my changeset for races"), "{description}");
    assert!(
        run(&sandbox, &["rewrite", "pr-review", "--iterate"]).stdout.contains("What still fails")
    );
}

#[test]
fn a_rewrite_says_which_tests_of_other_skills_it_would_fail() {
    let sandbox = library();
    let query = "inspect the git repository";
    sandbox.write("skills/branch-cleanup/evals/eval_queries.json", suite(&[query], &[]));
    assert_eq!(run(&sandbox, &["test", "branch-cleanup"]).code, 0);
    let rewrite = json(&sandbox, &["rewrite", "pr-review", "--query", query, "--write"]);
    assert_eq!(rewrite["breaks"], json!([{"skill": "branch-cleanup", "query": query}]));
    assert_eq!(run(&sandbox, &["test", "branch-cleanup"]).code, 1);
}

#[test]
fn coverage_finds_dead_triggers_and_missing_words() {
    let sandbox = library();
    let coverage = json(&sandbox, &["coverage", "pr-review", "--query", "review my PR for typos"]);
    assert_eq!(
        texts(&coverage["triggers"], "trigger"),
        ["review my PR", "check this pull request"]
    );
    assert_eq!(coverage["triggers"][0]["catches"], json!([0]));
    assert_eq!(coverage["triggers"][1]["dead"], true);
    assert_eq!(texts(&coverage["missing_words"], "word"), ["typos"]);
}

#[test]
fn negative_words_the_missing_exclusion() {
    let sandbox = library();
    let negative =
        json(&sandbox, &["negative", "trip-planner", "--not", "plan a weekend wedding menu"]);
    assert_eq!(negative["queries"][0]["risk"], "high");
    assert!(negative["queries"][0]["probability_after"].as_f64().unwrap() < 0.5);
    assert_eq!(texts(&negative["missing"], "text"), ["plan a weekend wedding menu"]);
}

#[test]
fn compare_lets_either_skill_keep_the_contested_request() {
    let sandbox = library();
    sandbox.skill("billing", "Creates invoices from timesheets. Use when user says: \"sort out my paperwork\", \"bill a client\".");
    sandbox.skill("payables", "Audits supplier invoices against purchase orders. Use when user says: \"sort out my paperwork\", \"check an invoice\".");
    let report = json(&sandbox, &["compare", "billing", "payables"]);
    assert_eq!(report["shared_triggers"], json!(["sort out my paperwork"]));
    assert_eq!(texts(&report["wordings"], "name"), ["payables"], "{report}");
    assert!(report["overlap_after"].as_u64() < report["overlap"].as_u64());

    assert_eq!(
        run(&sandbox, &["compare", "billing", "payables", "--keep", "payables", "--write"]).code,
        0
    );
    assert_eq!(
        sandbox.read("skills/billing/SKILL.md"),
        "---\nname: billing\ndescription: >-\n  \
         Creates invoices from timesheets. Use when user says: \"bill a client\". Do NOT\n  \
         activate for: \"sort out my paperwork\" (use payables).\n---\n\n# billing\n"
    );
}

#[test]
fn compare_says_when_only_a_merge_will_do_and_when_nothing_is_wrong() {
    let sandbox = library();
    sandbox.skill("pull-check", "Reviews a pull request for style and correctness. Use when user says: check this pull request, review my PR.");
    let report = json(&sandbox, &["compare", "pr-review", "pull-check"]);
    assert_eq!(report["strategy"], "merge", "{report}");
    assert!(report["advice"].as_str().unwrap().starts_with("Only a merge will do"));
    assert_eq!(json(&sandbox, &["compare", "pr-review", "trip-planner"])["strategy"], Value::Null);
}

#[test]
fn the_benchmark_scores_only_hidden_requests() {
    let sandbox = library();
    let fire = [
        "review my PR",
        "check this pull request",
        "review the style of my PR",
        "is my pull request correct",
        "review pull request 7",
    ];
    let stay_out = [
        "plan a weekend trip",
        "prune stale branches",
        "draft a changelog",
        "book ferry tickets",
        "bake a lemon cake",
    ];
    sandbox.write(SUITE, suite(&fire, &stay_out));
    let report = json(&sandbox, &["bench-rewrite", "."]);
    assert_eq!(report["overall"]["skills"], 1);
    let skill = &report["libraries"][0]["skills"][0];
    assert_eq!((&skill["before"]["total"], &skill["after"]["should_fire"]), (&json!(4), &json!(2)));
}
