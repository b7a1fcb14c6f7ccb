//! Classifiers and networks, with their training.
