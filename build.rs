//! Writes the C header to `OUT_DIR`. A test compares it with the committed `include/minutia.h`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    #[cfg(feature = "capi")]
    header::write()?;
    Ok(())
}

#[cfg(feature = "capi")]
mod header {
    use std::path::Path;

    use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

    const CONTRACT: &str = "\
/* minutia: fingerprint verification, extraction, matching and search. MIT OR Apache-2.0.
 * Made by cbindgen from src/ffi; do not edit. docs/c-api.md has the manual.
 *
 * The contract:
 * - A call that can fail returns a minutia_status, and minutia_error_message() says why.
 * - Outputs are named `out`. They are written only on success, and must not overlap each other.
 * - An array holds as many values as its count says, and may be NULL if that is 0. A string ends
 *   in a zero. The library keeps neither past the call.
 * - Free a handle once, with its own `_free`, and a returned array or text with minutia_free().
 *   Both take NULL. A handle does not need the handles that it was made from.
 * - Threads may share a handle, unless a call says otherwise, until it is freed.
 * - Options are NULL for the defaults, or set up by their `_init(&options, sizeof options)`.
 * - A callback returns: it does not throw, or jump out.
 * - A getter that returns no status gives 0 for NULL.
 */";

    const NBIS_TYPES: &str = "
/* NBIS's MINUTIAE and xyt_struct. Its headers may come before or after this one, or not at all. */
struct minutiae;
struct xyt_struct;";

    pub fn write() -> Result<(), Box<dyn std::error::Error>> {
        let config = Config {
            language: Language::C,
            style: Style::Type,
            documentation_style: DocumentationStyle::C99,
            cpp_compat: true,
            usize_is_size_t: true,
            ..Config::default()
        };
        Builder::new()
            .with_config(config)
            .with_src("src/ffi/mod.rs")
            .with_header(CONTRACT)
            .with_include_guard("LIBMINUTIA_MINUTIA_H")
            .with_no_includes()
            .with_sys_include("stdbool.h")
            .with_sys_include("stddef.h")
            .with_sys_include("stdint.h")
            .with_after_include(NBIS_TYPES)
            .exclude_item("NbisMinutiae")
            .exclude_item("NbisMinutia")
            .exclude_item("NbisXyt")
            .rename_item("NbisMinutiae", "struct minutiae")
            .rename_item("NbisXyt", "struct xyt_struct")
            .generate()?
            .write_to_file(Path::new(&std::env::var("OUT_DIR")?).join("minutia.h"));
        Ok(())
    }
}
