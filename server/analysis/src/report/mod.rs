//! A whole library summed up: health, clusters and advice.
