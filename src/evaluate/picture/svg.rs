//! A scene as an SVG file.

use base64::prelude::*;

use super::raster::encode;
use super::scene::{Placed, Scene, TEXT_HEIGHT};
use crate::error::Result;

/// A monospaced letter is 0.6 of this wide, which is the scene's letter width.
const FONT_SIZE: usize = 15;

pub(super) fn svg(scene: &Scene) -> Result<String> {
    let Scene { width, height, .. } = scene;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="monospace" font-size="{FONT_SIZE}" stroke-linecap="round" stroke-linejoin="round">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
    ];
    for image in &scene.images {
        let Placed {
            left,
            top,
            width,
            height,
            ..
        } = image;
        let data = BASE64_STANDARD.encode(encode(&image.pixels, image.columns)?);
        lines.push(format!(
            r#"<image x="{left}" y="{top}" width="{width}" height="{height}" image-rendering="optimizeSpeed" href="data:image/png;base64,{data}"/>"#
        ));
    }
    for stroke in &scene.strokes {
        let points: String = stroke
            .points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1} "))
            .collect();
        let ([red, green, blue], width) = (stroke.colour.0, stroke.width);
        lines.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="rgb({red},{green},{blue})" stroke-width="{width}"/>"#
        ));
    }
    for (left, top, text) in &scene.texts {
        let baseline = top + TEXT_HEIGHT * 3 / 4;
        let text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        lines.push(format!(r#"<text x="{left}" y="{baseline}">{text}</text>"#));
    }
    lines.push("</svg>\n".to_owned());
    Ok(lines.join("\n"))
}

/// `text` without the characters that XML cannot hold, even escaped.
pub(in crate::evaluate) fn printable(text: &str) -> String {
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_barred, "\u{fffd}")
}
