//! Where each host looks for skills, and which of two namesakes it keeps.
