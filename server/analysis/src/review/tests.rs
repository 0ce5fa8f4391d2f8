//! Each dimension falls when a good skill is worsened in its way.
