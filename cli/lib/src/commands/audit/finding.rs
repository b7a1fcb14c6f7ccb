//! What an audit found, in each of the forms in which it can be shown.

use minutia::Minutia;
use minutia::evaluate::Picture;
use serde_json::Value;

pub struct Finding {
    pub text: String,
    pub object: Value,
    pub picture: Option<Picture>,
}

pub fn describe(minutia: &Minutia) -> String {
    let Minutia {
        x,
        y,
        direction,
        quality,
        ..
    } = minutia;
    format!(
        "({x:.0}, {y:.0}), {:.0} degrees, quality {quality:.2}",
        direction.degrees()
    )
}
