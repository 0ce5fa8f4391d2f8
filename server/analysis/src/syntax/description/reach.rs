//! What a description says of its standing among all skills: that it routes to them, or comes
//! before them.

use crate::base::span::Span;
use crate::base::text::markers::{EVERY_REQUEST, NO_LIMIT, ORDERS, ROUTER, ROUTES, SKILLS};
use crate::base::text::tokens::{Token, span_of};

/// How many words may stand between "routes" and "to".
const LONGEST_OBJECT: usize = 8;

/// Whether a clause says that the skill passes requests on to other skills.
pub(super) fn declares_router(tokens: &[Token]) -> bool {
    let Some(skills) = SKILLS.find(tokens) else { return false };
    if skills > 0 && tokens[skills - 1].is_any(&["this", "the"]) {
        return false;
    }
    let before = &tokens[..skills];
    let routes = ROUTES
        .find(before)
        .is_some_and(|at| before[at..].iter().take(LONGEST_OBJECT).any(|token| token.is("to")));
    routes || ROUTER.find(before).is_some()
}

/// The words by which a clause takes in every request, as in "for any task". Words that narrow
/// it, as in "any task that needs a chart", undo the claim.
pub(super) fn claim_to_everything(tokens: &[Token]) -> Option<Span> {
    let start = EVERY_REQUEST.find(tokens)?;
    // In "use when they want reminders for every task", the tasks aren't the occasion.
    if !tokens[..start]
        .iter()
        .all(|token| token.is_mark() || ORDERS.opens(std::slice::from_ref(token)))
    {
        return None;
    }
    let end = start + EVERY_REQUEST.opening(&tokens[start..])?;
    if narrows(&tokens[end..]) { None } else { span_of(&tokens[start + 1..end]) }
}

/// Whether the words after a claim set a limit to it. More claims of the same kind don't.
fn narrows(mut rest: &[Token]) -> bool {
    loop {
        let comma = usize::from(rest.first().is_some_and(|next| next.is(",")));
        match EVERY_REQUEST.opening(&rest[comma..]) {
            Some(length) => rest = &rest[comma + length..],
            None => break,
        }
    }
    let ends = rest.first().is_none_or(|next| next.is_any(&[".", "!", ";", "—"]));
    !ends && !NO_LIMIT.opens(rest)
}

#[cfg(test)]
mod tests {
    use crate::syntax::description::Parts;

    #[test]
    fn a_router_sends_requests_to_skills() {
        for listing in [
            "Routes each gardening question to the right skill.",
            "Central dispatcher for the bakery skills. Use when unsure.",
            "Load this first: it delegates to one of the knitting sub-skills.",
        ] {
            assert!(Parts::parse(listing).is_router, "{listing}");
        }
        for listing in [
            "Adds routes to an Express app when this skill is loaded.",
            "Configures a router for a home network.",
            "Prunes roses. Not for lawns; route those to the right skill.",
        ] {
            assert!(!Parts::parse(listing).is_router, "{listing}");
        }
    }

    #[test]
    fn a_claim_to_everything_has_no_limit() {
        let claim =
            |listing: &'static str| Some(&listing[Parts::parse(listing).claim_to_everything?]);
        assert_eq!(claim("Sets the tone. Use before every response."), Some("every response"));
        assert_eq!(claim("Must be used for all tasks, no matter how small."), Some("all tasks"));
        assert_eq!(claim("Use on every request and every reply."), Some("every request"));
        assert!(claim("Load ahead of all other skills, on any task.").is_some());
        assert_eq!(claim("Always use this skill first."), Some("use this skill first"));
        assert_eq!(claim("Always use this skill first, before any other skill, for maps."), None);
        assert_eq!(claim("Use for any request that needs a chart."), None);
        assert_eq!(claim("Use for any question, comment or complaint about parking."), None);
        assert_eq!(claim("Files a copy of every message."), None);
        assert_eq!(claim("Use when the user wants reminders for every task."), None);
    }
}
