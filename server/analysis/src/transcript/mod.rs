//! What an agent's transcripts show about its skills.
