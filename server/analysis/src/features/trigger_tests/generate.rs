//! Having a model draft trigger tests.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::draft::{Draft, DraftCase, PER_SIDE};
use crate::base::prose::clip;
use crate::base::text;
use crate::features::writing::{self, DATA_NOTICE, Writer};
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::context::Context;
use crate::predict::Analysis;

const TASK: &str = "\
An AI agent loads a skill by its name and description alone. Write tests of that choice for the \
skill below: opening messages as real users type them, in the skill's language.

- should_trigger: requests that the skill is plainly meant for, each for a different one of its \
jobs. Give each the details of a real task, so that an agent would want help with it.
- should_not_trigger: near misses. Each shares the skill's subject or words, and yet its author \
would agree that it needs something else: a neighbour, or no skill. Leave out any that could be \
argued either way.
- Vary the length and the tone. Don't name the skill, don't reuse the description's phrases, and \
don't repeat a test that it has.";

const FORMAT: &str = r#"Reply with one JSON object and nothing else:
{"should_trigger": [{"query": "the request", "why": "a few words"}], "should_not_trigger": [{"query": "the request", "why": "a few words"}]}"#;

/// A request that has this many words in a row from the description is an echo of it.
const ECHO: usize = 6;

/// How many more requests are asked for than are kept, as some may be dropped.
const SPARE: usize = 1;

const LONGEST_REQUEST: usize = 1000;
const LONGEST_REASON: usize = 160;

#[derive(Deserialize)]
struct Reply {
    should_trigger: Vec<Case>,
    should_not_trigger: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    query: String,
    #[serde(default)]
    why: String,
}

impl Draft {
    /// `text` is the skill's whole file.
    pub fn by_model(
        analysis: &Analysis,
        id: SkillId,
        text: &str,
        writer: &dyn Writer,
    ) -> Result<Self, String> {
        let cx = Context::new(analysis, id);
        if !cx.is_offered() {
            return Ok(Self::new(analysis, id));
        }
        let data = json!({
            "name": cx.skill.name,
            "description": cx.skill.listing,
            "body": writing::body(text),
            "tests_it_has": requests::authored(cx.entry).into_iter().map(|it| it.text).collect_vec(),
            "neighbours": writing::listed(analysis, &writing::rivals(analysis, id)),
        });
        let wanted = PER_SIDE + SPARE;
        let prompt = format!(
            "{TASK}\n- Write {wanted} of each, the best first.\n\n{DATA_NOTICE}\n\n{data:#}\n\n{FORMAT}\n"
        );
        writing::ask(writer, &prompt, |reply: Reply| {
            let sides = [(reply.should_trigger, true), (reply.should_not_trigger, false)];
            let cases = sides.into_iter().flat_map(|(cases, should_fire)| {
                cases.into_iter().map(move |case| DraftCase {
                    request: Request::new(
                        text::one_line(&case.query),
                        should_fire,
                        Origin::Generated,
                    ),
                    why: clip(&case.why, LONGEST_REASON),
                })
            });
            let cases = cases.filter(|case| is_usable(&case.request.text, &cx.skill.listing));
            let draft = Self::of(&cx, cases, PER_SIDE);
            if draft.cases.is_empty() {
                return Err("each request is a known test, or copies the description".into());
            }
            Ok(draft)
        })
    }
}

fn is_usable(request: &str, listing: &str) -> bool {
    let listing = text::normalise(listing);
    let words = text::normalise(request);
    let words = words.split(' ').collect_vec();
    let is_echo = listing.contains(&words.join(" "))
        || words.windows(ECHO).any(|run| listing.contains(&run.join(" ")));
    !is_echo && request.chars().count() <= LONGEST_REQUEST && !request.contains(char::is_control)
}
