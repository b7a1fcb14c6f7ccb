use std::fs;
use std::path::{Path, PathBuf};

use minutia::Error;
use minutia::matching::ShortList;
use tempfile::TempDir;

use super::*;

const HEADER_BYTES: usize = 30;

fn saved(gallery: &Gallery) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("people.gallery");
    gallery.save(&path).unwrap();
    (folder, path)
}

fn answers(gallery: &Gallery) -> [ShortList; 2] {
    let probe = &FINGERS[2][1];
    [probe, &probe.without_texture()]
        .map(|probe| gallery.search_part(probe, &best(9, 300)).unwrap())
}

fn refusal(path: &Path, bytes: &[u8]) -> String {
    fs::write(path, bytes).unwrap();
    let message = Gallery::open(path).unwrap_err().to_string();
    assert!(message.contains("people.gallery"), "{message}");
    message
}

fn beside(path: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(path.parent().unwrap()).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|other| other != path)
        .collect()
}

#[test]
fn a_saved_gallery_opens_the_same() {
    for gallery in [gallery_of(&*PEOPLE), Gallery::new()] {
        let (_folder, path) = saved(&gallery);
        let opened = Gallery::open(&path).unwrap();
        assert!(opened.ids().eq(gallery.ids()) && beside(&path).is_empty());
        assert_eq!(answers(&opened), answers(&gallery));
    }
}

#[test]
fn damage_anywhere_is_refused_by_name() {
    let (_folder, path) = saved(&gallery_of(&*PEOPLE));
    let (bytes, mut rng) = (fs::read(&path).unwrap(), Rng::with_seed(4));
    let first_page = u32::from_le_bytes(*bytes[HEADER_BYTES..].first_chunk().unwrap()) as usize;
    let anywhere = Vec::from_iter((0..60).map(|_| rng.usize(..bytes.len())));
    for place in (0..60)
        .chain(anywhere)
        .chain([HEADER_BYTES + 4 + first_page, bytes.len() - 1])
    {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << rng.u8(..8);
        assert!(refusal(&path, &damaged).contains("damaged"));
        assert!(refusal(&path, &bytes[..place]).contains("damaged"));
    }
    assert!(refusal(&path, &[&bytes[..], &[0]].concat()).contains("follow its end"));
    assert!(refusal(&path, &random(1).to_bytes()).contains("does not start as a gallery"));

    let mut later = bytes;
    later[8] += 1;
    reseal(&mut later[..HEADER_BYTES]);
    assert!(refusal(&path, &later).contains("of version 2"));
}

#[test]
fn nothing_of_a_removed_or_replaced_template_is_saved() {
    let mut gallery = gallery_of(&PEOPLE[..9]);
    let (_folder, path) = saved(&gallery);
    let without = fs::read(&path).unwrap();
    gallery.add(1000, &FINGERS[0][1]).unwrap();
    gallery.replace(PEOPLE[3].0, &FINGERS[1][1]).unwrap();
    gallery.save(&path).unwrap();
    assert!(fs::read(&path).unwrap() != without);

    gallery.remove(1000).unwrap();
    gallery.replace(PEOPLE[3].0, &PEOPLE[3].1).unwrap();
    gallery.save(&path).unwrap();
    assert!(fs::read(&path).unwrap() == without && beside(&path).is_empty());
}

#[test]
fn a_gallery_of_other_models_opens_whole_with_new_codes() {
    let people = [
        (2, FINGERS[2][0].clone()),
        (5, random(5)),
        (7, foreign(&FINGERS[3][0])),
    ];
    let (_folder, path) = saved(&gallery_of(&people));
    let current = fs::read(&path).unwrap();
    assert!(Gallery::open(&path).unwrap().outdated_ids().eq([7]));
    // The version of the codes, the geometry model and the texture model.
    for place in [14, 18, 22] {
        let mut bytes = current.clone();
        let (header, page) = bytes.split_at_mut(HEADER_BYTES);
        header[place] ^= 1;
        reseal(header);
        page[14..18].copy_from_slice(&header[HEADER_BYTES - 4..]);
        let last_code = page.len() - 20;
        page[last_code] ^= 0xff;
        reseal(&mut page[4..]);
        fs::write(&path, bytes).unwrap();
        Gallery::open(&path).unwrap().save(&path).unwrap();
        assert!(fs::read(&path).unwrap() == current);
    }
}

#[test]
fn saves_at_once_leave_one_whole_gallery() {
    let galleries = [100, 200, 300].map(|count| gallery_of(&PEOPLE[..count]));
    let (_folder, path) = saved(&galleries[0]);
    std::thread::scope(|scope| {
        for gallery in &galleries {
            scope.spawn(|| {
                for _ in 0..5 {
                    if let Err(error) = gallery.save(&path) {
                        assert!(matches!(error.without_file(), Error::FileChanged));
                    }
                    assert!(Gallery::open(&path).unwrap().len().is_multiple_of(100));
                }
            });
        }
    });
    assert!(beside(&path).is_empty());
}

#[test]
fn a_file_that_has_changed_is_not_overwritten() {
    let saver = gallery_of(&PEOPLE[..3]);
    let (folder, path) = saved(&saver);
    let [mut first, second] = [(); 2].map(|()| Gallery::open(&path).unwrap());
    first.remove(PEOPLE[0].0).unwrap();
    first.save(&path).unwrap();
    for stale in [&saver, &second, &second.clone()] {
        let error = stale
            .save(folder.path().join("./people.gallery"))
            .unwrap_err();
        assert!(matches!(error.without_file(), Error::FileChanged));
    }
    assert!(Gallery::open(&path).unwrap().len() == 2 && beside(&path).is_empty());
    second.save(folder.path().join("other")).unwrap();
    fs::remove_file(&path).unwrap();
    second.save(&path).unwrap();
}

#[cfg(unix)]
#[test]
fn writers_that_open_again_when_refused_lose_nothing() {
    let (_folder, path) = saved(&Gallery::new());
    let add = |(id, template): &(u64, Template)| {
        let mut gallery = Gallery::open(&path).unwrap();
        gallery.add(*id, template).unwrap();
        gallery.save(&path)
    };
    std::thread::scope(|scope| {
        for people in PEOPLE[..60].chunks(15) {
            scope.spawn(|| {
                for person in people.iter() {
                    while let Err(error) = add(person) {
                        assert!(matches!(error.without_file(), Error::FileChanged));
                    }
                }
            });
        }
    });
    assert_eq!(Gallery::open(&path).unwrap().len(), 60);
}

#[test]
fn a_place_that_cannot_hold_a_file_is_named() {
    let (folder, _) = saved(&Gallery::new());
    for path in [folder.path(), &folder.path().join("missing/people.gallery")] {
        let message = Gallery::new().save(path).unwrap_err().to_string();
        assert!(message.starts_with(path.to_str().unwrap()), "{message}");
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Output};

    use super::*;

    const CHILD: &str = "MINUTIA_TEST_SAVE_TO";

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    /// Runs the test below in a process whose files cannot grow past a few kilobytes.
    fn save_in_child(path: &Path, prelude: &str) -> Output {
        Command::new("sh")
            .args([
                "-c",
                &format!("{prelude} ulimit -c 0; ulimit -f 16; exec \"$@\""),
                "sh",
            ])
            .arg(std::env::current_exe().unwrap())
            .args(["a_failed_or_killed_save", "--nocapture"])
            .env(CHILD, path)
            .output()
            .unwrap()
    }

    #[test]
    fn a_failed_or_killed_save_leaves_the_previous_gallery() {
        if let Some(path) = std::env::var_os(CHILD) {
            let people = Vec::from_iter((0..100).map(|id| (id, random(id))));
            return println!("{}", gallery_of(&people).save(path).unwrap_err());
        }
        let previous = gallery_of(&PEOPLE[..3]);
        let (_folder, path) = saved(&previous);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        let bytes = fs::read(&path).unwrap();

        // With the signal ignored, the write fails as on a full disk.
        let said = String::from_utf8(save_in_child(&path, "trap '' XFSZ;").stdout).unwrap();
        assert!(said.contains("people.gallery: File too large"), "{said}");
        assert!(!said.contains("draft"), "{said}");
        assert!(fs::read(&path).unwrap() == bytes && beside(&path).is_empty());

        assert_eq!(
            save_in_child(&path, "").status.signal(),
            Some(libc::SIGXFSZ)
        );
        assert!(fs::read(&path).unwrap() == bytes);
        assert_eq!(
            Vec::from_iter(beside(&path).iter().map(|draft| mode(draft))),
            [0o600]
        );
        previous.save(&path).unwrap();
        assert!(beside(&path).is_empty());
    }

    #[test]
    fn a_folder_that_cannot_be_listed_is_saved_to() {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;
        const NOBODY: u32 = 65534;

        if let Some(path) = std::env::var_os(CHILD) {
            assert!(fs::read_dir(Path::new(&path).parent().unwrap()).is_err());
            return Gallery::new().save(path).unwrap();
        }
        let (folder, path) = new_folder_with_this_program();
        let mut child = Command::new(folder.path().join("test"));
        child.arg("cannot_be_listed").env(CHILD, &path);
        // Root lists any folder.
        if folder.path().metadata().unwrap().uid() == 0 {
            child.uid(NOBODY);
        }
        let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode));
        set_mode(0o333).unwrap();
        let output = child.output().unwrap();
        set_mode(0o700).unwrap();
        assert!(
            output.status.success() && Gallery::open(&path).is_ok(),
            "{output:?}"
        );
    }

    /// Another user may not reach the program where it is. `cp` copies it, since a file that this
    /// process writes may still be open in another thread's child, and then cannot be run.
    fn new_folder_with_this_program() -> (TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let [program, path] = ["test", "people.gallery"].map(|name| folder.path().join(name));
        let mut copy = Command::new("cp");
        copy.args([&std::env::current_exe().unwrap(), &program]);
        assert!(copy.status().unwrap().success());
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        (folder, path)
    }

    #[test]
    fn a_new_file_is_private_and_a_replaced_one_keeps_its_mode_and_links() {
        let (folder, path) = saved(&Gallery::new());
        assert_eq!(mode(&path), 0o600);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let link = folder.path().join("link");
        symlink("people.gallery", &link).unwrap();
        gallery_of(&PEOPLE[..3]).save(&link).unwrap();
        assert!(link.is_symlink() && mode(&path) == 0o640);
        assert_eq!(Gallery::open(&path).unwrap().len(), 3);
    }
}
