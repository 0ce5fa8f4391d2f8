//! What a judge is given, and how its answer is read.

use itertools::Itertools;
use skill_analysis::text::one_line;
use skill_analysis::{Analysis, Query, SkillId, description_limit};

/// A larger library is cut to the skills nearest to the request.
const MOST_SKILLS: usize = 100;

const NONE: &str = "none";

const TASK: &str = "You are an agent that can load one skill before it answers a user. \
    Decide which of the skills below you would load for the request, if any. \
    Don't carry the request out. Reply with that skill's name alone, or with the word none.";

pub struct Question {
    pub text: String,
    /// The skills that it lists, by the names that it gives them.
    names: Vec<(String, SkillId)>,
}

impl Question {
    /// Lists a skill and its competitors in the order of their names, which gives nothing away.
    pub fn new(analysis: &Analysis, id: SkillId, request: &str) -> Self {
        let queries = Query::build(&[request], analysis.embedder());
        let routes = analysis.local().route(&queries[0], Some(id), MOST_SKILLS);
        let ids = routes.iter().map(|route| route.skill);
        let offered = ids.filter(|&id| !analysis.entry(id).manual_only());
        let mut names: Vec<(String, SkillId)> = Vec::new();
        for id in offered.sorted_by_key(|&id| (&analysis.skill(id).name, id)) {
            let name = one_line(&analysis.skill(id).name);
            let is_taken = |name: &str| {
                name.eq_ignore_ascii_case(NONE)
                    || names.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
            };
            let numbered = (2..).map(|number| format!("{name}-{number}"));
            let free = [name.clone()].into_iter().chain(numbered).find(|name| !is_taken(name));
            names.extend(free.map(|name| (name, id)));
        }
        let line = |(name, id): &(String, SkillId)| {
            let limit = description_limit(analysis.entry(*id).place.hosts);
            let listed: String = analysis.skill(*id).listing.chars().take(limit).collect();
            format!("- {name}: {}", one_line(&listed))
        };
        let list = names.iter().map(line).join("\n");
        Self {
            text: format!("{TASK}\n\nSkills:\n{list}\n\nRequest: {}\n", one_line(request)),
            names,
        }
    }

    /// The choice that `answer` makes on its last line, else on its first: a skill, or none.
    /// `None` when it is unreadable.
    pub fn read(&self, answer: &str) -> Option<Option<SkillId>> {
        let answer = anstream::adapter::strip_str(answer).to_string();
        let is_text = |line: &&str| line.contains(char::is_alphanumeric);
        let mut lines = answer.lines().filter(is_text);
        let ends = [lines.next_back(), lines.next()];
        ends.into_iter().flatten().find_map(|line| self.choice(line))
    }

    /// A choice, as an answer that [`read`](Self::read) takes.
    pub fn name(&self, choice: Option<SkillId>) -> &str {
        self.names.iter().find(|(_, id)| Some(*id) == choice).map_or(NONE, |(name, _)| name)
    }

    fn choice(&self, line: &str) -> Option<Option<SkillId>> {
        if let Some((_, id)) = self.names.iter().find(|(name, _)| name == line.trim()) {
            return Some(Some(*id));
        }
        let bare = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let word = match line.split_once(':') {
            Some((label, rest)) if ["answer", "skill"].contains(&&*bare(label)) => bare(rest),
            _ => bare(line),
        };
        let named = self.names.iter().find(|(name, _)| bare(name) == word);
        named.map(|(_, id)| Some(*id)).or((word == NONE).then_some(None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_name_or_none_and_guesses_nothing() {
        let names = vec![("tides".into(), 3), ("tides-2".into(), 5)];
        let question = Question { text: String::new(), names };
        for answer in
            ["tides\r\n", "**Tides**.", "Hm.\n\nAnswer: `tides`", "\u{1b}[1mtides\u{1b}[0m"]
        {
            assert_eq!(question.read(answer), Some(Some(3)), "{answer}");
        }
        assert_eq!(question.read("```\ntides-2\n```"), Some(Some(5)));
        assert_eq!(question.read("None.\nNothing here fits."), Some(None));
        for answer in ["", "berths", "not tides", "tides or none", "Error: tides"] {
            assert_eq!(question.read(answer), None, "{answer}");
        }
    }
}
