//! A design: what is stored, how it is keyed and what is asked of it.
