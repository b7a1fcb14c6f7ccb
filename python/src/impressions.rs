//! The prints that a registry's calls take.

use minutia::Engine;
use minutia::files::{Noted, OpenOptions};
use minutia::registry::Impression;

use crate::arguments::items_of;
use crate::errors::{Result, invalid};
use crate::notes::without_notes;
use crate::results::Object;
use crate::source::{Source, one_or_several};
use crate::touch::EnrolledFinger;

enum Given {
    Source(Source),
    Touches(minutia::EnrolledFinger),
}

/// One person's prints, each with its position or 0.
pub struct Prints(Vec<(Given, u8)>);

impl Prints {
    /// From one print, a list of them, or a dict of positions to either.
    pub fn new(prints: &Object, position: u8, options: &OpenOptions) -> Result<Self> {
        let fingers = match items_of(prints)? {
            Some(_) if position != 0 => {
                return Err(invalid("give a position or a dict of positions, not both"));
            }
            Some(fingers) => fingers,
            None => vec![(position, prints.clone())],
        };
        let mut all = Vec::new();
        for (position, prints) in fingers {
            for print in one_or_several(&prints)? {
                let given = match print.cast::<EnrolledFinger>() {
                    Ok(finger) => Given::Touches(
                        finger
                            .get()
                            .0
                            .read(print.py(), |finger| Ok(finger.clone()))?,
                    ),
                    Err(_) => Given::Source(Source::new(&print, options)?),
                };
                all.push((given, position));
            }
        }
        Ok(Self(all))
    }

    pub fn impressions(&self) -> minutia::Result<Noted<Vec<Impression>>> {
        let (engine, mut all) = (Engine::embedded(), without_notes(Vec::new()));
        for &(ref given, position) in &self.0 {
            all.value.extend(match given {
                Given::Source(Source::File(file, options)) => {
                    Impression::in_file(file.input(), options, position, engine)?
                        .noting(&mut all.notes)
                }
                Given::Source(Source::Image(image)) => Impression::all_in(image, position, engine)?,
                Given::Source(Source::Template(template)) => {
                    vec![Impression::from(&template.get().0).at(position)?]
                }
                Given::Touches(finger) => vec![Impression::from(finger.clone()).at(position)?],
            });
        }
        Ok(all)
    }
}
