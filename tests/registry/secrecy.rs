use std::collections::HashSet;
use std::fs;

use rusqlite::Connection;

use super::*;

/// Which of `templates` have left a minutia in any file of `folder`.
fn traces(folder: &TempDir, templates: &[Template]) -> Vec<bool> {
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let bytes = Vec::from_iter(files.flatten());
    let all = HashSet::<&[u8]>::from_iter(bytes.windows(8));
    let is_there = |m: &Minutia| all.contains([m.x, m.y].map(f32::to_le_bytes).as_flattened());
    templates
        .iter()
        .map(|template| template.minutiae().iter().any(is_there))
        .collect()
}

#[test]
fn removed_people_leave_nothing_however_the_tree_was_rebalanced() {
    let (folder, _, registry) = new_registry();
    let (templates, mut rng) = (Vec::from_iter((0..400).map(random)), Rng::with_seed(1));
    let id = |number: usize| format!("{number:>0$}", [1, 40, 1024][number % 3]);
    let mut is_enrolled = vec![false; templates.len()];
    for round in 0..4 {
        let mut import = registry.import(&unchecked()).unwrap();
        for number in 100 * round..100 * (round + 1) {
            import
                .enrol(&id(number), [&templates[number]])
                .unwrap()
                .unwrap();
            is_enrolled[number] = true;
        }
        import.commit().unwrap();
        for number in (0..150).map(|_| rng.usize(..100 * (round + 1))) {
            assert_eq!(
                registry.remove(&id(number)).is_ok(),
                std::mem::take(&mut is_enrolled[number])
            );
        }
        assert_eq!(traces(&folder, &templates), is_enrolled);
    }
    registry.change_key(key(1)).unwrap();
    assert!(!traces(&folder, &templates).contains(&true));
    registry.change_key(None).unwrap();
    assert_eq!(traces(&folder, &templates), is_enrolled);
}

#[test]
fn a_wrong_key_is_named_and_the_key_can_change() {
    let (folder, path) = new_path();
    let registry = open_with_key(&path, key(1)).unwrap();
    registry.enrol("ann", [print(0, 0)]).unwrap();
    assert_eq!(traces(&folder, &[print(0, 0).clone()]), [false]);
    assert_says(
        open_with_key(&path, key(2)),
        "wrong key: the registry is sealed with another",
    );
    assert_says(Registry::open(&path), "no key was given");

    let stale = open_with_key(&path, key(1)).unwrap();
    registry.change_key(key(2)).unwrap();
    assert_says(
        stale.enrol_with("bob", [print(1, 0)], &unchecked()),
        "wrong key",
    );
    assert_eq!(found(&registry, print(0, 1)), ["ann"]);
    assert_eq!(
        found(&open_with_key(&path, key(2)).unwrap(), print(0, 1)),
        ["ann"]
    );

    registry.change_key(None).unwrap();
    assert_says(open_with_key(&path, key(2)), "not sealed");
    assert_eq!(found(&Registry::open(&path).unwrap(), print(0, 1)), ["ann"]);
}

#[test]
fn a_sealed_finger_serves_no_other_person_position_or_registry() {
    let sealed = || {
        let (folder, path) = new_path();
        let registry = open_with_key(&path, key(1)).unwrap();
        registry.enrol("ann", [print(0, 0)]).unwrap();
        registry.enrol("bob", [print(1, 0)]).unwrap();
        (folder, path, registry)
    };
    let (_other_folder, other, _) = sealed();
    for change in [
        "UPDATE fingers SET content = (SELECT content FROM main.fingers WHERE person = 'bob')",
        "UPDATE fingers SET person = 'ann'",
        "UPDATE fingers SET position = 2",
        "UPDATE fingers SET content = (SELECT content FROM other.fingers WHERE person = 'ann')",
    ] {
        let (_folder, path, registry) = sealed();
        let connection = Connection::open(&path).unwrap();
        connection
            .execute("ATTACH ? AS other", [other.to_str()])
            .unwrap();
        connection.execute(change, []).unwrap();
        assert_says(registry.check("ann", [print(1, 1)]), "\"ann\" was altered");
        registry.remove("ann").unwrap();
    }
}

#[test]
fn a_key_is_read_in_each_usual_form_and_never_overwritten() {
    let (folder, path) = new_path();
    open_with_key(&path, key(0xab)).unwrap();
    let (file, hex) = (folder.path().join("key"), "ab".repeat(32));
    let utf_16 = Vec::from_iter(
        format!("\u{feff}{hex}\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let base64 = "q6ur".repeat(10) + "q6s=\n";
    for form in [
        vec![0xab; 32],
        hex.to_uppercase().into(),
        utf_16,
        base64.into(),
    ] {
        fs::write(&file, form).unwrap();
        open_with_key(&path, Some(Key::open(&file).unwrap())).unwrap();
    }
    for form in ["", "my password", &hex[2..]] {
        fs::write(&file, form).unwrap();
        assert_says(Key::open(&file), "32 random bytes");
    }
    assert_says(Key::create(&file), "exists");
    fs::remove_file(&file).unwrap();
    let (_folder, path) = new_path();
    open_with_key(&path, Some(Key::create(&file).unwrap())).unwrap();
    open_with_key(&path, Some(Key::open(&file).unwrap())).unwrap();
}

#[cfg(unix)]
#[test]
fn new_files_are_their_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, _, registry) = new_registry();
    fs::write(folder.path().join("empty"), "").unwrap();
    Registry::open_or_create(folder.path().join("empty")).unwrap();
    Key::create(folder.path().join("key")).unwrap();
    let mut import = registry.import(&unchecked()).unwrap();
    import.enrol("ann", [print(0, 0)]).unwrap().unwrap();
    let mode = |entry: std::io::Result<fs::DirEntry>| {
        entry.unwrap().metadata().unwrap().permissions().mode() & 0o777
    };
    // The fourth is the journal.
    assert_eq!(
        Vec::from_iter(fs::read_dir(&folder).unwrap().map(mode)),
        [0o600; 4]
    );
}
