use minutia::files::{OpenOptions, Wanted};
use minutia::formats::Standard;
use minutia::registry::{ExportFormat, Naming};
use minutia::{Engine, Gallery};

use super::*;

fn imported(folder: &Path) -> (TempDir, Registry) {
    let ((home, _, registry), options) = (new_registry(), OpenOptions::default());
    let mut import = registry.import(&unchecked()).unwrap();
    for file in options.find(&[folder], Wanted::Any) {
        let path = file.unwrap().path;
        let fingers = options
            .fingers(&path, Wanted::Any, Engine::embedded())
            .unwrap()
            .value;
        import
            .enrol(&Naming::ByFolder.person(folder, &path), fingers)
            .unwrap()
            .unwrap();
    }
    import.commit().unwrap();
    (home, registry)
}

#[test]
fn an_export_is_imported_as_the_same_people() {
    let (_folder, _, registry) = new_registry();
    for id in AWKWARD_IDS {
        let fingers = [at(2, print(0, 0)), at(2, print(0, 1)), at(7, print(1, 0))];
        registry.enrol_with(id, fingers, &unchecked()).unwrap();
    }
    let records = [Standard::Iso2005, Standard::Ansi2009]
        .map(|standard| (ExportFormat::Record(standard), [(2, 2), (7, 1)]));
    for (format, fingers) in records
        .into_iter()
        .chain([(ExportFormat::Templates, [(0, 2), (0, 1)])])
    {
        let folder = tempfile::tempdir().unwrap();
        let export = |id| {
            registry
                .get(id)
                .unwrap()
                .export(&folder, format, registry.engine())
        };
        AWKWARD_IDS
            .into_iter()
            .for_each(|id| drop(export(id).unwrap()));
        assert_says(export("=1+1"), "exists");
        let (_home, copy) = imported(folder.path());
        assert_eq!(
            (ids(&copy), hand(&copy, "../up")),
            (ids(&registry), fingers.into())
        );
        assert!(copy.check("李小龙", [print(1, 1)]).unwrap().is_match(1e-4));
    }
}

#[test]
fn a_file_is_named_for_its_folder_itself_or_its_prefix() {
    for (path, by_folder, by_prefix) in [
        ("in/emp_001.iso", "emp_001", "emp"),
        ("in/site/ann/left_1.png", "site/ann", "site/ann/left"),
        ("in/50%41.x.png", "50%41.x", "50%41.x"),
    ] {
        let names = [Naming::ByFolder, Naming::ByPrefix]
            .map(|naming| naming.person("in".as_ref(), path.as_ref()));
        assert_eq!(names, [by_folder, by_prefix]);
    }
    assert_eq!(
        Naming::ByFolder.person("in/a.png".as_ref(), "in/a.png".as_ref()),
        "a"
    );
}

#[test]
fn a_gallery_of_other_models_is_imported_exactly() {
    let models = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/v1/models");
    let (_folder, _, registry) = new_registry();
    for (id, engine) in [(0, Engine::default()), (1, Engine::open(models).unwrap())] {
        let mut gallery = Gallery::with_engine(engine);
        gallery.add(9, print(id, 0)).unwrap();
        registry
            .enrol(&id.to_string(), Impression::in_gallery(&gallery, 9))
            .unwrap();
        let person = registry.get(&id.to_string()).unwrap();
        assert!(
            person.fingers[0].impressions[0]
                .template()
                .unwrap()
                .to_bytes()
                == print(id, 0).to_bytes()
        );
        let narrow = SearchOptions {
            count: 1,
            short_list: 1,
            ..SearchOptions::default()
        };
        assert_eq!(
            registry.identify([print(id, 1)], &narrow).unwrap()[0].person,
            person.id
        );
    }
}
