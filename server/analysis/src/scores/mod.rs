//! Which skill wins a request, and which skills overlap.
