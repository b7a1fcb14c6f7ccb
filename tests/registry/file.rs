use std::fs;

use minutia::Engine;
use rusqlite::Connection;

use super::*;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");

/// Ann has two impressions of finger 1 at position 2, and finger 2's minutiae alone. 李 has finger
/// 3, and the owner of finger 4 was removed.
#[test]
fn the_registries_of_version_1_open_whole_with_any_models() {
    let own = Engine::open(format!("{GOLDEN}/v1/models")).unwrap();
    for engine in [Engine::default(), own] {
        for (name, key) in [("plain", None), ("sealed", key(7))] {
            let (_folder, path) = new_path();
            fs::copy(format!("{GOLDEN}/{name}-v1.registry"), &path).unwrap();
            let options = RegistryOptions {
                key: key.clone(),
                engine: engine.clone(),
                create: false,
            };
            let registry = Registry::open_with(&path, options.clone()).unwrap();
            assert_eq!(hand(&registry, "ann"), [(0, 1), (2, 2)]);
            registry.enrol("new", [print(4, 0)]).unwrap();
            registry.change_key(key).unwrap();
            for registry in [registry, Registry::open_with(&path, options).unwrap()] {
                let owners = (1..5).flat_map(|finger| found(&registry, print(finger, 2)));
                assert!(owners.eq(["ann", "ann", "李", "new"]));
            }
        }
    }
}

#[test]
fn what_is_no_registry_is_refused_by_name_and_left_as_it_is() {
    let (folder, path) = new_path();
    assert_says(Registry::open(&path), "people.db: No such file");
    assert_says(Registry::open_or_create(path.join("below")), "No such file");
    assert_says(Registry::open_or_create(&folder), "not a regular file");
    let refused = |words| {
        let bytes = fs::read(&path).unwrap();
        assert_says(Registry::open_or_create(&path), words);
        assert!(fs::read(&path).unwrap() == bytes);
        fs::remove_file(&path).unwrap();
    };
    for bytes in [vec![b'x'], print(0, 0).to_bytes()] {
        fs::write(&path, bytes).unwrap();
        refused("people.db: damaged or malformed registry");
    }
    Connection::open(&path)
        .unwrap()
        .execute_batch("CREATE TABLE fingers (x)")
        .unwrap();
    refused("another SQLite database");
    Registry::open_or_create(&path).unwrap();
    Connection::open(&path)
        .unwrap()
        .execute_batch("PRAGMA user_version = 2")
        .unwrap();
    refused("unsupported: registry of version 2");
}

#[test]
fn the_journal_of_a_deleted_registry_does_not_reach_a_new_one() {
    let (folder, path, registry) = new_registry();
    registry.enrol("ann", [print(0, 0)]).unwrap();
    let (connection, journal) = (
        Connection::open(&path).unwrap(),
        folder.path().join("people.db-journal"),
    );
    connection
        .execute_batch("BEGIN; DELETE FROM fingers")
        .unwrap();
    connection.cache_flush().unwrap();
    let left_by_a_kill = fs::read(&journal).unwrap();
    drop((connection, registry));
    fs::remove_file(&path).unwrap();
    fs::write(&journal, left_by_a_kill).unwrap();
    assert!(ids(&Registry::open_or_create(&path).unwrap()).is_empty());
}

#[test]
fn damage_gives_an_error_or_templates_as_they_were() {
    let (_folder, path) = new_path();
    let (bytes, mut rng) = (
        fs::read(format!("{GOLDEN}/plain-v1.registry")).unwrap(),
        Rng::with_seed(1),
    );
    let read = |bytes: &[u8]| -> Result<Vec<Vec<u8>>> {
        fs::write(&path, bytes).unwrap();
        let registry = Registry::open(&path)?;
        registry.list()?;
        registry.identify([print(1, 2)], &SearchOptions::default())?;
        let impressions = registry
            .get("ann")?
            .fingers
            .into_iter()
            .flat_map(|finger| finger.impressions);
        Ok(impressions
            .map(|one| one.template().unwrap().to_bytes())
            .collect())
    };
    let (whole, mut refusals) = (read(&bytes).unwrap(), 0);
    for _ in 0..400 {
        let (mut damaged, place) = (bytes.clone(), rng.usize(..bytes.len()));
        damaged[place] ^= 1 << rng.u8(..8);
        match read(&damaged) {
            Ok(templates) => assert!(templates.iter().all(|one| whole.contains(one))),
            Err(_) => refusals += 1,
        }
    }
    assert!(
        refusals > 100 && read(&bytes[..bytes.len() / 2]).is_err(),
        "{refusals}"
    );
}
