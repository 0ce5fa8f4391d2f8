//! Formats, baselines and other inputs, as CI uses them.
