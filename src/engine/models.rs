//! The models of the built-in extractor and matcher.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::capture::Finder;
use crate::error::{Error, Result};
use crate::formats::read_file;
use crate::matching::{Basis, GeometryModel, ScoreModel, TextureModel};
use crate::touch::judge::RidgeJudge;
use crate::touch::keypoints::KeypointModel;
use crate::touch::probe::Placer;
use crate::touch::scores::TouchScores;
use crate::verify::ConvVerifier;

/// An embedded model is read when it is first used, so a program pays only for those that it needs.
#[derive(Clone)]
enum Slot<T: 'static> {
    Embedded(fn() -> &'static T),
    Own(Arc<T>),
}

impl<T> Slot<T> {
    #[inline]
    fn get(&self) -> &T {
        match self {
            Self::Embedded(embedded) => embedded(),
            Self::Own(own) => own,
        }
    }
}

macro_rules! embedded {
    ($model:ty, $file:literal) => {
        Slot::Embedded(|| {
            static MODEL: LazyLock<$model> = LazyLock::new(|| {
                <$model>::from_bytes(include_bytes!(concat!("../../models/", $file)))
                    .expect("the embedded model is whole")
            });
            &MODEL
        })
    };
}

type Put = fn(Models, &[u8]) -> Result<Models>;
const SCORES: Put = |models, bytes| Ok(models.with_scores(ScoreModel::from_bytes(bytes)?));
const FILES: [(&str, Put); 9] = [
    ("finder.model", |models, bytes| {
        Ok(models.with_finder(Finder::from_bytes(bytes)?))
    }),
    ("verifier.model", |models, bytes| {
        Ok(models.with_verifier(ConvVerifier::from_bytes(bytes)?))
    }),
    ("texture.model", |models, bytes| {
        Ok(models.with_texture(TextureModel::from_bytes(bytes)?))
    }),
    ("geometry.model", |models, bytes| {
        Ok(models.with_geometry(GeometryModel::from_bytes(bytes)?))
    }),
    ("geometry_scores.model", SCORES),
    ("texture_scores.model", SCORES),
    ("keypoints.model", |models, bytes| {
        Ok(models.with_keypoints(KeypointModel::from_bytes(bytes)?))
    }),
    ("ridge_judge.model", |models, bytes| {
        Ok(models.with_ridge_judge(RidgeJudge::from_bytes(bytes)?))
    }),
    ("touch_scores.model", |models, bytes| {
        Ok(models.with_touch_scores(TouchScores::from_bytes(bytes)?))
    }),
];

/// The models that an [`Engine`](crate::Engine) is made of: the embedded ones, with any of your own
/// in their place. They need not fit each other yet, as between two stages of training.
#[derive(Clone)]
pub struct Models {
    finder: Slot<Finder>,
    verifier: Slot<ConvVerifier>,
    texture: Slot<TextureModel>,
    geometry: Slot<GeometryModel>,
    /// One for each basis.
    scores: [Slot<ScoreModel>; 2],
    keypoints: Slot<KeypointModel>,
    ridge_judge: Slot<RidgeJudge>,
    touch_scores: Slot<TouchScores>,
}

impl Models {
    /// The models that come with the library.
    pub const EMBEDDED: Self = Self {
        finder: Slot::Embedded(Finder::embedded),
        verifier: Slot::Embedded(ConvVerifier::embedded),
        texture: embedded!(TextureModel, "texture.model"),
        geometry: embedded!(GeometryModel, "geometry.model"),
        scores: [
            embedded!(ScoreModel, "geometry_scores.model"),
            embedded!(ScoreModel, "texture_scores.model"),
        ],
        keypoints: embedded!(KeypointModel, "keypoints.model"),
        ridge_judge: embedded!(RidgeJudge, "ridge_judge.model"),
        touch_scores: embedded!(TouchScores, "touch_scores.model"),
    };

    /// The embedded models, with those in `folder` in their place.
    ///
    /// It reads `finder.model`, `verifier.model`, `texture.model`, `geometry.model`,
    /// `texture_scores.model`, `geometry_scores.model`, `keypoints.model`, `ridge_judge.model` and
    /// `touch_scores.model`. A folder that has none of them is an error.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let names = FILES.map(|(name, _)| name).join(", ");
        let none = || Error::InvalidArgument(format!("it holds none of {names}")).in_file(&folder);
        Self::found_in(folder.as_ref())?.ok_or_else(none)
    }

    pub(crate) fn found_in(folder: &Path) -> Result<Option<Self>> {
        let (mut models, mut found) = (Self::EMBEDDED, false);
        std::fs::read_dir(folder).map_err(|error| Error::from(error).in_file(folder))?;
        for (name, put) in FILES {
            let path = folder.join(name);
            // A link that leads nowhere is an error, and not a model left out.
            if path.symlink_metadata().is_ok() {
                models = put(models, &read_file(&path)?.1).map_err(|error| error.in_file(&path))?;
                found = true;
            }
        }
        Ok(found.then_some(models))
    }

    /// With another network to find the fingers.
    pub fn with_finder(self, model: Finder) -> Self {
        Self {
            finder: Slot::Own(model.into()),
            ..self
        }
    }

    /// With another network to judge and correct the extractor's candidates.
    pub fn with_verifier(self, model: ConvVerifier) -> Self {
        Self {
            verifier: Slot::Own(model.into()),
            ..self
        }
    }

    /// With another descriptor of the ridges. An engine needs scores that were fitted to it.
    pub fn with_texture(self, model: TextureModel) -> Self {
        Self {
            texture: Slot::Own(model.into()),
            ..self
        }
    }

    /// With another descriptor of a minutia's neighbours. An engine needs scores that were fitted to it.
    pub fn with_geometry(self, model: GeometryModel) -> Self {
        Self {
            geometry: Slot::Own(model.into()),
            ..self
        }
    }

    /// With other scores for the model's own [`basis`](ScoreModel::basis).
    pub fn with_scores(mut self, model: ScoreModel) -> Self {
        let basis = model.basis();
        self.scores[basis as usize] = Slot::Own(model.into());
        self
    }

    /// With another descriptor of a touch's keypoints. An engine needs touch scores that were fitted to it.
    pub fn with_keypoints(self, model: KeypointModel) -> Self {
        Self {
            keypoints: Slot::Own(model.into()),
            ..self
        }
    }

    /// With another judge of aligned ridges. An engine needs touch scores that were fitted to it.
    pub fn with_ridge_judge(self, model: RidgeJudge) -> Self {
        Self {
            ridge_judge: Slot::Own(model.into()),
            ..self
        }
    }

    /// With other scores for touches.
    pub fn with_touch_scores(self, model: TouchScores) -> Self {
        Self {
            touch_scores: Slot::Own(model.into()),
            ..self
        }
    }

    /// The network that finds the fingers.
    pub fn finder(&self) -> &Finder {
        self.finder.get()
    }

    /// The network that judges and corrects candidates.
    pub fn verifier(&self) -> &ConvVerifier {
        self.verifier.get()
    }

    /// The descriptor of the ridges around a minutia.
    pub fn texture(&self) -> &TextureModel {
        self.texture.get()
    }

    /// The descriptor of a minutia's neighbours.
    pub fn geometry(&self) -> &GeometryModel {
        self.geometry.get()
    }

    /// The matcher's tolerances, networks and calibration for `basis`.
    #[inline]
    pub fn scores(&self, basis: Basis) -> &ScoreModel {
        self.scores[basis as usize].get()
    }

    /// The descriptor of a touch's keypoints.
    pub fn keypoints(&self) -> &KeypointModel {
        self.keypoints.get()
    }

    /// The judge of aligned ridges.
    pub fn ridge_judge(&self) -> &RidgeJudge {
        self.ridge_judge.get()
    }

    /// The heads and the calibration that score a touch.
    pub fn touch_scores(&self) -> &TouchScores {
        self.touch_scores.get()
    }

    pub(crate) fn placer(&self) -> Placer<'_> {
        Placer {
            keypoints: self.keypoints(),
            judge: self.ridge_judge(),
        }
    }

    /// The id of the model that makes the descriptors of `basis`.
    pub fn descriptor_model(&self, basis: Basis) -> u32 {
        match basis {
            Basis::Minutiae => self.geometry().id(),
            Basis::Texture => self.texture().id(),
        }
    }
}

impl std::fmt::Debug for Models {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Models")
            .field("finder", &self.finder().id())
            .field("verifier", &self.verifier().id())
            .field("texture", &self.texture().id())
            .field("geometry", &self.geometry().id())
            .field("scores", &Basis::ALL.map(|basis| self.scores(basis).id()))
            .field("keypoints", &self.keypoints().id())
            .field("ridge_judge", &self.ridge_judge().id())
            .field("touch_scores", &self.touch_scores().id())
            .finish()
    }
}
