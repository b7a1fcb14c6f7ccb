//! The forms that a print takes in a registry, and the scores between them.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::{Engine, EnrolledFinger, Touch};
use crate::matching::Template;

#[derive(Clone, Debug)]
pub(super) enum Form {
    Template(Box<Template>),
    /// A small sensor's touch, and its template if it has the minutiae for one. It is never stored.
    Touch(Arc<Touch>, Option<Box<Template>>),
    Touches(Box<EnrolledFinger>),
}

impl Form {
    pub fn template(&self) -> Option<&Template> {
        match self {
            Self::Template(template) => Some(template),
            Self::Touch(_, template) => template.as_deref(),
            Self::Touches(_) => None,
        }
    }

    /// What it is compared with a whole print by.
    pub fn minutiae(&self) -> Option<Cow<'_, Template>> {
        match self {
            Self::Touches(finger) => finger.template().map(Cow::Owned),
            _ => self.template().map(Cow::Borrowed),
        }
    }

    pub fn touches(&self) -> Option<&EnrolledFinger> {
        match self {
            Self::Touches(finger) => Some(finger),
            _ => None,
        }
    }

    /// One score for each chance that a stranger gets: none where the two cannot be compared.
    pub fn scores(&self, other: &Self, engine: &Engine) -> Vec<f32> {
        match (self, other) {
            (Self::Touches(probe), Self::Touches(finger)) => finger.scores_of(probe),
            (Self::Touch(touch, _), Self::Touches(finger))
            | (Self::Touches(finger), Self::Touch(touch, _)) => {
                vec![
                    finger
                        .compare_read(touch)
                        .map_or(0.0, |comparison| comparison.score),
                ]
            }
            _ => Vec::from_iter(
                self.minutiae()
                    .zip(other.minutiae())
                    .map(|(a, b)| engine.score(&a, &b)),
            ),
        }
    }
}
