//! Text, places in it, and severities. Nothing here knows what a skill is.

pub mod decode;
pub mod prose;
pub mod severity;
pub mod source;
pub mod span;
pub mod text;

/// A copy with no spare room in any of its lists, for a value that a library keeps by the thousand.
/// `shrink_to_fit` wouldn't do: an allocator may keep a block that is still half full.
pub(crate) fn compact<T: Clone>(value: &T) -> T {
    value.clone()
}

/// The most skills in one parallel task. With more, one core sits idle as the last task ends.
pub const SKILLS_PER_TASK: usize = 8;
