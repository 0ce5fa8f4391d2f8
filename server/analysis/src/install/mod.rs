//! Where skills live, and so which of them load together.

mod seat;

pub use seat::{Seat, SkillId};
