//! One template as a gallery keeps it: its bytes, and the codes that the first pass reads.

use super::codes::{Code, GEOMETRY_CODES, Recipe, TEXTURE_CODES, codes_of, recipe};
use crate::engine::Engine;
use crate::matching::{Basis, Template};
use crate::stored::version_of;

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub id: u64,
    /// What [`Template::to_bytes`] gave.
    pub template: &'a [u8],
    /// The model of its texture, if that is not the engine's.
    pub foreign_model: Option<u32>,
    pub geometry: &'a [Code],
    /// Empty unless it has texture of the engine's model.
    pub texture: &'a [Code],
}

impl Entry<'_> {
    /// Whether its texture, if it has any, was described at the scale of its ridges.
    pub fn has_scale(&self) -> bool {
        version_of(self.template) > Some(1)
    }
}

/// All of an entry that is derived from its template.
#[derive(Clone)]
pub(crate) struct Codes {
    #[cfg_attr(not(feature = "registry"), expect(dead_code))]
    pub recipe: Recipe,
    pub foreign_model: Option<u32>,
    pub geometry: Vec<Code>,
    pub texture: Vec<Code>,
}

impl Codes {
    pub fn of(engine: &Engine, template: &Template) -> Self {
        let codes = |basis, most| codes_of(&engine.side(template, basis), most);
        let (texture, foreign_model) = match engine.basis_of(template) {
            Basis::Texture => (codes(Basis::Texture, TEXTURE_CODES), None),
            Basis::Minutiae => (Vec::new(), template.texture_model()),
        };
        Self {
            recipe: recipe(engine),
            foreign_model,
            geometry: codes(Basis::Minutiae, GEOMETRY_CODES),
            texture,
        }
    }

    pub fn entry<'a>(&'a self, id: u64, template: &'a [u8]) -> Entry<'a> {
        Entry {
            id,
            template,
            foreign_model: self.foreign_model,
            geometry: &self.geometry,
            texture: &self.texture,
        }
    }
}
