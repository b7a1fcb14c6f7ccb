//! A processed image against other impressions of its finger.

use std::fmt::Write;

use anyhow::Result;
use minutia::Image;
use minutia::evaluate::{Colour, Confirmation, Mark, Picture, Shape};
use serde_json::json;

use super::finding::{Finding, describe};
use crate::json;

/// A minutia is confident from the quality `confident`.
pub fn finding(
    title: &str,
    image: &Image,
    all: Vec<Confirmation>,
    confident: f32,
) -> Result<Finding> {
    let (suspects, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|c| c.is_suspect(confident));
    let (confirmed, unknown): (Vec<_>, Vec<_>) = rest.into_iter().partition(|c| c.confirmed_by > 0);

    let (mut text, mut object, mut picture) = (String::new(), json!({}), Picture::new());
    let panel = picture.add(title, image);
    for (label, group, mark) in [
        (
            "confirmed",
            &confirmed,
            Mark::new(Colour::BLUE, Shape::Circle),
        ),
        (
            "unseen or unsure",
            &unknown,
            Mark::new(Colour::BLACK, Shape::Diamond),
        ),
        (
            "confident but unconfirmed",
            &suspects,
            Mark::new(Colour::RED, Shape::Square),
        ),
    ] {
        writeln!(text, "{label}: {}", group.len())?;
        object[label.replace(' ', "_")] = group.iter().map(|c| json::minutia(&c.minutia)).collect();
        picture.mark(panel, group.iter().map(|c| &c.minutia), mark);
        picture.legend(mark, label);
    }
    for suspect in &suspects {
        writeln!(
            text,
            "  {}, lacking in all {} that show its place",
            describe(&suspect.minutia),
            suspect.seen_by
        )?;
    }
    Ok(Finding {
        text,
        object,
        picture: Some(picture),
    })
}
