//! Models that `verify` calls itself: both HTTP protocols with each fault, and commands.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::mock::{Mock, Response};
use super::*;
use crate::support::Outcome;

const KEY: &str = "made-up-key-123";
const PROTOCOLS: [&str; 2] = ["openai:small:8b", "anthropic:large"];

fn command(sandbox: &Sandbox, mock: &Mock, args: &[&str]) -> Command {
    let mut command = sandbox.command(args);
    command.env("OPENAI_BASE_URL", format!("{}/v1/", mock.url)).env("OPENAI_API_KEY", KEY);
    command.env("ANTHROPIC_BASE_URL", &mock.url).env("ANTHROPIC_API_KEY", KEY);
    command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
    command
}

fn verify(sandbox: &Sandbox, mock: &Mock, model: &str, flags: &[&str]) -> Outcome {
    let mut command = command(sandbox, mock, &["verify", "--with", model, "--format", "json"]);
    Outcome::of(command.args(flags))
}

fn honest() -> Mock {
    Mock::new(|_, prompt| Response::Text(reply_to(prompt)))
}

#[test]
fn each_protocol_asks_once_and_then_has_nothing_to_ask() {
    for model in PROTOCOLS {
        let (sandbox, mock) = (harbour(), honest());
        let outcome = verify(&sandbox, &mock, model, &[]);
        assert_eq!(outcome.code, 1, "{}", outcome.stderr);
        assert!(
            outcome.stderr.contains("2 calls, about") && outcome.stderr.contains("at 127.0.0.1")
        );
        let report = outcome.json();
        assert_eq!([&report["calls"], &report["tokens"]], [3, 300]);
        assert_eq!(report["failures"][0]["votes"], json!([2, 2]));
        assert_eq!(report["pairs"]["confirmed"][0]["request"], BOTH_CLAIM);
        assert!(sandbox.read(FILE).contains(model) && !sandbox.read(FILE).contains("127.0.0.1"));
        assert_eq!(verify(&sandbox, &mock, model, &[]).json()["calls"], 0);
        assert_eq!(mock.requests().len(), 3);
    }
}

#[test]
fn requests_have_the_form_that_each_service_documents() {
    let [openai, anthropic] = PROTOCOLS.map(|model| {
        let mock = honest();
        verify(&harbour(), &mock, model, &["--max-calls", "1"]);
        mock.requests().remove(0)
    });
    assert!(openai.head.starts_with("post /v1/chat/completions "));
    assert!(openai.head.contains(&format!("authorization: bearer {KEY}")));
    assert_eq!(openai.body["model"], "small:8b");
    assert!(anthropic.head.contains(&format!("x-api-key: {KEY}")));
    assert!(anthropic.head.contains("anthropic-version: 2023-06-01"));
    assert!(anthropic.body["max_tokens"].is_number());
    let list = &anthropic.body["messages"][0]["content"][0];
    assert_eq!(list["cache_control"]["type"], "ephemeral");
    assert!(!list["text"].as_str().unwrap().contains(OBLIQUE));
}

#[test]
fn a_fault_leaves_its_items_open_with_the_cause_and_keeps_the_rest() {
    type Fault = fn(&str) -> Response;
    let faults: [(Fault, &str); 8] = [
        (|_| Response::Silence, "gave no answer in 3 s"),
        (
            |_| Response::Error(429, "retry-after: 0\r\n", "slow down".into()),
            "answered 429: slow down",
        ),
        (
            |_| Response::Error(429, "retry-after: 9999\r\n", "no quota".into()),
            "answered 429: no quota",
        ),
        (|_| Response::Error(401, "", format!("{KEY} is wrong")), "_API_KEY is wrong; check"),
        (|prompt| Response::CutOff(reply_to(prompt)[..9].into()), "was cut off"),
        (|_| Response::Refusal, "refused to answer"),
        (|_| Response::Text("Lovely weather.".into()), "no whole JSON object"),
        (|_| Response::Page, "sent no message"),
    ];
    for (model, (fault, cause)) in PROTOCOLS.into_iter().cartesian_product(faults) {
        let sandbox = harbour();
        let mock = Mock::new(move |_, prompt| {
            if prompt.contains("pairs of skills") {
                fault(prompt)
            } else {
                Response::Text(reply_to(prompt))
            }
        });
        let outcome = verify(&sandbox, &mock, model, &["--timeout", "3"]);
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{model}: {}", outcome.stderr);
        let report = outcome.json();
        assert_eq!(report["tests"]["verified"], 3, "{model}: {cause}");
        assert_eq!(
            [&report["pairs"]["dismissed"], &report["pairs"]["confirmed"]],
            [&json!(0), &json!([])]
        );
        assert!(!(outcome.stderr + &outcome.stdout + &sandbox.read(FILE)).contains(KEY));
    }
}

#[test]
fn a_busy_service_is_asked_again() {
    let mock = Mock::new(|number, prompt| match number {
        0 => Response::Error(429, "retry-after: 0\r\n", "slow down".into()),
        1 => Response::Error(529, "retry-after: 0\r\n", "overloaded".into()),
        _ => Response::Text(reply_to(prompt)),
    });
    let outcome = verify(&harbour(), &mock, PROTOCOLS[1], &[]);
    assert_eq!((outcome.code, &outcome.json()["tests"]["verified"]), (1, &json!(3)));
}

#[test]
fn a_wrong_key_costs_one_call_and_a_redirect_is_not_followed() {
    for status in [401, 307] {
        let mock =
            Mock::new(move |_, _| Response::Error(status, "location: /elsewhere\r\n", "no".into()));
        let sandbox = harbour();
        assert_eq!(verify(&sandbox, &mock, PROTOCOLS[0], &["--batch", "1"]).code, 2);
        assert_eq!(mock.requests().len(), 1);
        assert!(!sandbox.root.join(FILE).exists());
    }
}

#[test]
fn a_model_that_fails_the_controls_has_nothing_recorded() {
    for answer in [json!(null), json!("tides")] {
        let same: Map<_, _> = (1..30).map(|number| (number.to_string(), answer.clone())).collect();
        let mock = Mock::new(move |_, _| Response::Text(json!(same).to_string()));
        let sandbox = harbour();
        let outcome = verify(&sandbox, &mock, PROTOCOLS[0], &[]);
        assert!(outcome.code == 2 && outcome.stderr.contains("control"), "{}", outcome.stderr);
        assert!(!sandbox.root.join(FILE).exists());
    }
}

#[test]
fn a_dry_run_makes_no_call_and_a_cap_is_kept() {
    let (sandbox, mock) = (harbour(), honest());
    let dry = verify(&sandbox, &mock, PROTOCOLS[0], &["--dry-run"]);
    assert!(dry.stderr.contains("4 requests and") && mock.requests().is_empty(), "{}", dry.stderr);
    let capped = verify(&sandbox, &mock, PROTOCOLS[0], &["--batch", "1", "--max-calls", "2"]);
    assert_eq!((mock.requests().len(), &capped.json()["tests"]["unverified"]), (2, &json!(2)));
}

#[test]
fn a_run_that_is_killed_resumes_where_it_stopped() {
    let (sender, stuck) = mpsc::channel();
    let mock = Mock::new(move |number, prompt| {
        if number != 2 {
            return Response::Text(reply_to(prompt));
        }
        sender.send(()).unwrap();
        Response::Silence
    });
    let sandbox = harbour();
    let args = ["verify", "--with", PROTOCOLS[0], "--batch", "1", "--jobs", "1"];
    let mut run = command(&sandbox, &mock, &args).stderr(Stdio::null()).spawn().unwrap();
    stuck.recv_timeout(Duration::from_secs(120)).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(sandbox.json(&["verify", "--check"])["tests"]["unverified"], 2);
}

#[test]
fn nothing_is_sent_until_the_user_asks() {
    let (sandbox, mock) = (harbour(), honest());
    for args in [&["check"][..], &["test"], &["audit", "tides"], &["verify", "--check"]] {
        Outcome::of(command(&sandbox, &mock, args).env("SKILL_ANALYZER_WITH", PROTOCOLS[0]));
    }
    let unnamed = Outcome::of(&mut command(&sandbox, &mock, &["verify"]));
    assert!(unnamed.code == 2 && unnamed.stderr.contains("no model is named"));
    sandbox.write("skill-analyzer.toml", "with = \"openai:small\"\n");
    assert_eq!(Outcome::of(&mut command(&sandbox, &mock, &["verify"])).code, 2);
    assert!(mock.requests().is_empty());

    sandbox.write("skill-analyzer.toml", "");
    Outcome::of(command(&sandbox, &mock, &["verify"]).env("SKILL_ANALYZER_WITH", PROTOCOLS[0]));
    assert_eq!(mock.requests().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_command_takes_a_batch_and_a_judge_takes_one_request() {
    let sandbox = harbour();
    sandbox.write("model.sh", "cat > prompt; cat reply");
    let args = ["verify", "--with", "command:sh model.sh", "--max-calls", "1", "--format", "json"];
    sandbox.run(&args);
    sandbox.write("reply", reply_to(&sandbox.read("prompt")));
    assert_eq!(sandbox.run(&args).json()["recorded"], 4);
    assert!(!sandbox.read(FILE).contains("model.sh"));

    let sandbox = harbour();
    sandbox.write("judge.sh", "tail -n 1 | grep -q berth && echo berths || echo tides");
    let report = sandbox.json(&["verify", "--judge", "sh judge.sh"]);
    assert_eq!([&report["calls"], &report["tests"]["verified"]], [4, 4]);
}

#[cfg(unix)]
#[test]
fn a_client_is_never_taken_from_the_repository_or_run_in_it() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = harbour();
    let script = "#!/bin/sh\nfor file in * .[a-z]*; do echo \"$file\"; done > \"$HOME/saw\"\necho \"$@\" >> \"$HOME/saw\"\n";
    let program = sandbox.write("gemini", script);
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = |path: &std::path::Path| {
        Outcome::of(sandbox.command(&["verify", "--with", "gemini-cli:pro"]).env("PATH", path))
    };
    assert!(run(".".as_ref()).stderr.contains("Gemini CLI isn't installed"));
    assert!(run(&sandbox.root).stderr.contains("the reply is empty"));
    assert_eq!(
        sandbox.read(sandbox.home.join("saw")),
        "*\n.[a-z]*\n--skip-trust -p Answer the question above. --model pro\n"
    );
}
