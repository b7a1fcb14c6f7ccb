//! Models as a value: their files, and engines of one's own.

use minutia::matching::{Basis, GeometryModel, ScoreModel, TextureModel};
use minutia::synthetic::Finger;
use minutia::verify::ConvVerifier;
use minutia::{Engine, Error, Models, Template};

/// The envelope's header, and the length of the description.
const DESCRIPTION: usize = 14;

fn changed(bytes: &[u8], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    change(&mut body[DESCRIPTION..]);
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

/// Not the embedded one, which has its teacher's id.
fn own_texture() -> TextureModel {
    TextureModel::from_bytes(include_bytes!("golden/v1/models/texture.model")).unwrap()
}

fn texture_with_spacing(spacing: f32) -> TextureModel {
    let bytes = own_texture().to_bytes();
    TextureModel::from_bytes(&changed(&bytes, |description| {
        description[2..6].copy_from_slice(&spacing.to_le_bytes())
    }))
    .unwrap()
}

#[test]
fn a_files_own_grid_is_used_and_changes_its_id() {
    let (print, wider) = (Finger::new(1).print(0), texture_with_spacing(2.5));
    let ridges = minutia::image::Ridges::new(&print.image);
    let own = own_texture();
    assert_ne!(wider.id(), own.id());
    assert_ne!(
        wider.describe(&ridges, &print.minutiae),
        own.describe(&ridges, &print.minutiae)
    );
}

#[test]
fn a_files_own_tolerances_are_used_and_change_its_id() {
    /// After the features' version, the basis, the count and eleven other tolerances.
    const ACROSS: usize = 2 + 4 + 4 + 11 * 4;
    let embedded = Engine::embedded().models().scores(Basis::Texture);
    let bytes = changed(&embedded.to_bytes(), |description| {
        description[ACROSS..][..4].copy_from_slice(&9f32.to_le_bytes())
    });
    let loose = ScoreModel::from_bytes(&bytes).unwrap();
    assert_ne!(loose.id(), embedded.id());
    let engine = Engine::new(Models::EMBEDDED.with_scores(loose)).unwrap();
    let [a, b] =
        [0, 1].map(|index| Template::from_image(&Finger::new(1).print(index).image).unwrap());
    assert_ne!(engine.score(&a, &b), a.score(&b).unwrap());
}

#[test]
fn scores_that_were_fitted_to_other_descriptors_make_no_engine() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = || Engine::open(folder.path()).unwrap_err().to_string();
    assert!(refusal().contains("holds none of finder.model"));
    let other = texture_with_spacing(2.5);
    std::fs::write(folder.path().join("texture.model"), other.to_bytes()).unwrap();
    assert!(refusal().contains("fit them again"));
    let result = Engine::new(Models::open(folder.path()).unwrap());
    assert!(matches!(result, Err(Error::ModelMismatch { found, .. }) if found == other.id()));
    std::fs::write(folder.path().join("geometry.model"), other.to_bytes()).unwrap();
    assert!(
        refusal().contains("geometry.model: damaged or malformed geometry model: it holds a TXTR")
    );
}

#[test]
fn a_template_serves_two_engines_in_either_order() {
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/v1/models");
    let engines = [Engine::default(), Engine::open(golden).unwrap()];
    let minutiae = [0, 1].map(|index| Finger::new(1).print(index).minutiae);
    let scores = engines.each_ref().map(|maker| {
        let [a, b] = minutiae
            .each_ref()
            .map(|list| maker.template_from_minutiae(list, 500.0).unwrap());
        engines.each_ref().map(|engine| engine.score(&a, &b))
    });
    assert_eq!(scores[0], scores[1]);
    assert_ne!(scores[0][0], scores[0][1]);
}

#[test]
fn no_description_behind_a_good_checksum_causes_a_panic() {
    type Put = fn(&[u8]) -> minutia::Result<Models>;
    let models = Models::EMBEDDED;
    let print = Finger::new(1).print(0);
    let image = print.image.cropped(80, 100, 160, 160).unwrap();
    let other = Template::from_image(&image).unwrap();
    let files: [(Vec<u8>, Put); 4] = [
        (models.verifier().to_bytes(), |bytes| {
            Ok(Models::EMBEDDED.with_verifier(ConvVerifier::from_bytes(bytes)?))
        }),
        (models.texture().to_bytes(), |bytes| {
            Ok(Models::EMBEDDED.with_texture(TextureModel::from_bytes(bytes)?))
        }),
        (models.geometry().to_bytes(), |bytes| {
            Ok(Models::EMBEDDED.with_geometry(GeometryModel::from_bytes(bytes)?))
        }),
        (models.scores(Basis::Texture).to_bytes(), |bytes| {
            Ok(Models::EMBEDDED.with_scores(ScoreModel::from_bytes(bytes)?))
        }),
    ];
    for (bytes, put) in files {
        let later = put(&changed(&bytes, |description| description[0] += 1)).unwrap_err();
        assert!(
            matches!(&later, Error::Unsupported(why) if why.contains("preprocessing of version 2"))
        );
        for (at, flip) in
            (0..usize::from(bytes[10])).flat_map(|at| [(at, 1), (at, 0x40), (at, 0x80)])
        {
            let Ok(models) = put(&changed(&bytes, |description| description[at] ^= flip)) else {
                continue;
            };
            models
                .texture()
                .describe(&minutia::image::Ridges::new(&image), &other.minutiae()[..1]);
            if let Ok(engine) = Engine::new(models) {
                let score = engine
                    .template(&image)
                    .map_or(0.0, |own| engine.score(&own, &other));
                assert!(score.is_finite(), "byte {at}");
            }
        }
    }
}

#[test]
fn the_manifest_is_that_of_the_embedded_files() {
    use sha2::{Digest, Sha256};
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("models");
    let manifest = minutia::train::Manifest::open(&folder).unwrap().0;
    for file in minutia::train::Recipe::ALL.map(|recipe| recipe.file_name()) {
        let hash = Sha256::digest(std::fs::read(folder.join(&file)).unwrap());
        let hex = String::from_iter(hash.iter().map(|byte| format!("{byte:02x}")));
        assert_eq!(manifest[&file].sha256, hex, "{file}");
    }
}
