//! What is reported about one skill: findings, their fixes, the six heuristics and the risks.

pub mod assessment;
mod config;
pub mod context;
pub mod finding;
pub mod fixes;
pub mod heuristics;
pub mod risks;
pub mod rules;
pub mod suppression;
