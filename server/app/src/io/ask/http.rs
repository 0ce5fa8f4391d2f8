//! A model behind an HTTP endpoint: OpenAI's chat completions, or Anthropic's messages.

use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use skill_analysis::prose::clip;
use ureq::http::{StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::{Failure, Limits, Model, Prompt, Reply, Source, redacted};

/// How often one prompt is sent to a service that is busy.
const TRIES: u32 = 4;

/// A service that asks for a longer wait has run out of quota, and isn't waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Anthropic needs a limit on the reply. This leaves room for a model that thinks first.
const MOST_REPLY_TOKENS: usize = 8192;

#[derive(Clone, Copy)]
pub(super) enum Protocol {
    OpenAi,
    Anthropic,
}

/// The names that each service's own client libraries use.
struct Service {
    id: &'static str,
    address_variable: &'static str,
    key_variable: &'static str,
    address: &'static str,
    path: &'static str,
}

impl Protocol {
    fn service(self) -> Service {
        match self {
            Self::OpenAi => Service {
                id: "openai",
                address_variable: "OPENAI_BASE_URL",
                key_variable: "OPENAI_API_KEY",
                address: "https://api.openai.com/v1",
                path: "/chat/completions",
            },
            Self::Anthropic => Service {
                id: "anthropic",
                address_variable: "ANTHROPIC_BASE_URL",
                key_variable: "ANTHROPIC_API_KEY",
                address: "https://api.anthropic.com",
                path: "/v1/messages",
            },
        }
    }
}

pub(super) struct Endpoint {
    protocol: Protocol,
    model: String,
    url: Uri,
    /// A local server needs none.
    key: Option<String>,
}

struct Response {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: String,
}

impl Endpoint {
    pub fn new(protocol: Protocol, model: &str) -> Result<Self> {
        let Service { address_variable, key_variable, address, path, .. } = protocol.service();
        let variable = |name| {
            let value = env::var(name).ok()?;
            (!value.trim().is_empty()).then(|| value.trim().to_owned())
        };
        let own_address = variable(address_variable);
        let key = variable(key_variable);
        ensure!(
            key.is_some() || own_address.is_some(),
            "set {key_variable}, or {address_variable} for a server that needs no key"
        );
        let base = own_address.as_deref().unwrap_or(address).trim_end_matches('/');
        let url = format!("{base}{path}").parse::<Uri>().ok();
        let url = url
            .filter(|url| matches!(url.scheme_str(), Some("http" | "https")))
            .with_context(|| format!("{address_variable} is not an http or https address"))?;
        Ok(Self { protocol, model: model.to_owned(), url, key })
    }

    fn send(&self, prompt: Prompt<'_>, timeout: Duration) -> Result<Response, ureq::Error> {
        let config = ureq::Agent::config_builder()
            // The platform's roots, because a company's proxy may sign with its own authority.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("skill-analyzer/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            // The key must not follow a redirect to another server.
            .max_redirects(0);
        let agent: ureq::Agent = config.build().into();
        let mut request = agent.post(&self.url).content_type("application/json");
        let content = match self.protocol {
            Protocol::OpenAi => {
                if let Some(key) = &self.key {
                    request = request.header("authorization", format!("Bearer {key}"));
                }
                json!(prompt.to_string())
            }
            Protocol::Anthropic => {
                request = request.header("anthropic-version", "2023-06-01");
                if let Some(key) = &self.key {
                    request = request.header("x-api-key", key);
                }
                json!([
                    {"type": "text", "text": prompt.opening, "cache_control": {"type": "ephemeral"}},
                    {"type": "text", "text": prompt.closing},
                ])
            }
        };
        let mut body =
            json!({"model": self.model, "messages": [{"role": "user", "content": content}]});
        if let Protocol::Anthropic = self.protocol {
            body["max_tokens"] = MOST_REPLY_TOKENS.into();
        }
        let mut response = request.send(body.to_string())?;
        let retry_after = response.headers().get("retry-after");
        Ok(Response {
            status: response.status(),
            retry_after: retry_after.and_then(|value| wait_for(value.to_str().ok()?)),
            body: redacted(&response.body_mut().read_to_string()?),
        })
    }

    fn read(&self, body: &str) -> Result<Reply, Failure> {
        let unreadable = || Failure::new(format!("sent no message, but: {}", clip(body, 200)));
        let body: Value = serde_json::from_str(body).map_err(|_| unreadable())?;
        let (text, ending, counts): (Option<String>, _, &[&str]) = match self.protocol {
            Protocol::OpenAi => {
                let choice = &body["choices"][0];
                let is_refusal =
                    choice["message"]["refusal"].as_str().is_some_and(|it| !it.is_empty());
                let ending =
                    if is_refusal { Some("refusal") } else { choice["finish_reason"].as_str() };
                let text = choice["message"]["content"].as_str().map(str::to_owned);
                (text, ending, &["prompt_tokens", "completion_tokens"])
            }
            Protocol::Anthropic => {
                let blocks = body["content"].as_array();
                let text =
                    blocks.map(|all| all.iter().filter_map(|it| it["text"].as_str()).collect());
                let counts = &[
                    "input_tokens",
                    "cache_creation_input_tokens",
                    "cache_read_input_tokens",
                    "output_tokens",
                ];
                (text, body["stop_reason"].as_str(), counts)
            }
        };
        match ending {
            Some("length" | "max_tokens" | "model_context_window_exceeded") => {
                Err(Failure::new("was cut off before its reply ended; try smaller batches"))
            }
            Some("content_filter" | "refusal") => Err(Failure::new("refused to answer")),
            _ => {
                let counts = counts.iter().filter_map(|&count| body["usage"][count].as_u64());
                let tokens = counts.reduce(|sum, count| sum + count).map(|sum| sum as usize);
                Ok(Reply { text: text.ok_or_else(unreadable)?, tokens })
            }
        }
    }

    /// A status that trying again won't mend.
    fn refusal(&self, response: &Response) -> Failure {
        let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let error = &body["error"];
        let said = error["message"].as_str().or(error.as_str()).unwrap_or(&response.body);
        let cause = format!("answered {}: {}", response.status.as_u16(), clip(said, 200));
        match response.status.as_u16() {
            401 | 403 => Failure::for_good(format!(
                "{cause}; check {}",
                self.protocol.service().key_variable
            )),
            // These may be about this one prompt.
            400 | 413 | 422 | 500.. => Failure::new(cause),
            _ => Failure::for_good(cause),
        }
    }
}

impl Model for Endpoint {
    fn source(&self) -> Source {
        let name = format!("{}:{}", self.protocol.service().id, self.model);
        let destination = format!("{} at {}", self.model, self.url.host().unwrap_or_default());
        Source { name, destination }
    }

    fn ask(&self, prompt: Prompt<'_>, limits: Limits<'_>) -> Result<Reply, Failure> {
        let mut tries = 0;
        loop {
            let response = self.send(prompt, limits.timeout).map_err(|error| match error {
                ureq::Error::Timeout(_) => Failure::timed_out(limits.timeout),
                error => {
                    Failure::new(format!("can't be reached: {}", redacted(&error.to_string())))
                }
            })?;
            if response.status.is_success() {
                return self.read(&response.body);
            }
            let is_busy = matches!(response.status.as_u16(), 408 | 429 | 500..);
            let wait = response.retry_after.unwrap_or(Duration::from_secs(1 << tries));
            tries += 1;
            if !is_busy || tries == TRIES || wait > LONGEST_WAIT {
                return Err(self.refusal(&response));
            }
            sleep(wait, limits)?;
        }
    }
}

/// `Retry-After` holds seconds, or a date.
fn wait_for(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(header).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

fn sleep(wait: Duration, limits: Limits<'_>) -> Result<(), Failure> {
    let started = Instant::now();
    while started.elapsed() < wait {
        if (limits.is_cancelled)() {
            return Err(Failure::cancelled());
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(wait_for("7"), Some(Duration::from_secs(7)));
        assert_eq!(wait_for("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(wait_for("Fri, 01 Jan 2100 00:00:00 GMT").unwrap() > LONGEST_WAIT);
        assert_eq!([wait_for("soon"), wait_for("-1")], [None, None]);
    }
}
