// Versions, errors, and option structs from older and newer headers.

#include "check.h"

TEST(the_library_is_the_one_of_the_header) {
  CHECK(minutia_abi_version() == MINUTIA_ABI_VERSION);
  CHECK(strcmp(minutia_version(), VERSION) == 0);
}

TEST(every_free_and_getter_takes_null) {
  minutia_free(NULL);
  minutia_audit_free(NULL);
  minutia_classifier_free(NULL);
  minutia_gabor_free(NULL);
  minutia_gallery_free(NULL);
  minutia_image_free(NULL);
  minutia_record_free(NULL);
  minutia_rist_free(NULL);
  minutia_samples_free(NULL);
  minutia_scores_free(NULL);
  minutia_subject_free(NULL);
  minutia_system_free(NULL);
  minutia_template_free(NULL);
  minutia_verifier_free(NULL);
  minutia_wedge_free(NULL);
  CHECK(!minutia_image_width(NULL) && !minutia_image_height(NULL) && !minutia_image_dpi(NULL));
  CHECK(!minutia_image_pixels(NULL) && !minutia_template_dpi(NULL));
  CHECK(!minutia_record_view_count(NULL) && !minutia_gallery_count(NULL));
}

TEST(a_null_is_named_and_outputs_stay_as_they_were) {
  minutia_point marker, *points = &marker;
  size_t count = 77;
  FAILS(NULL, minutia_extract(NULL, NULL, &points, &count));
  SAYS("`image`");
  FAILS(NULL, minutia_extract(prints[0].image, NULL, &points, NULL));
  SAYS("`out_count`");
  FAILS(NULL, minutia_extract(prints[0].image, NULL, NULL, &count));
  FAILS(NULL, minutia_verify(prints[0].image, NULL, 3, NULL, &points, &count, NULL));
  SAYS("`points`");
  FAILS(NO_FINGER, minutia_extract(blank, NULL, &points, &count));
  CHECK(points == &marker && count == 77 && minutia_callback_code() == 0);
}

static minutia_status kept_with(const minutia_verify_options *options, size_t *count) {
  minutia_point *candidates = candidates_of(&prints[0]), *kept = NULL;
  minutia_status status =
      minutia_verify(prints[0].image, candidates, 2 * prints[0].count, options, &kept, count, NULL);
  minutia_free(kept);
  minutia_free(candidates);
  return status;
}

TEST(options_from_an_older_header_get_defaults_for_the_rest) {
  size_t usual, older, size = offsetof(minutia_verify_options, keep_at_least);
  minutia_verify_options *options = malloc(size);
  OK(minutia_verify_options_init(options, size));
  OK(kept_with(NULL, &usual));
  OK(kept_with(options, &older));
  CHECK(older == usual);
  free(options);
}

TEST(options_from_a_newer_header_serve_until_a_new_one_is_set) {
  struct {
    minutia_verify_options known;
    size_t added;
  } newer = {.added = 1};
  size_t count;
  OK(minutia_verify_options_init(&newer.known, sizeof newer));
  OK(kept_with(&newer.known, &count));
  newer.added = 1;
  FAILS(UNSUPPORTED, kept_with(&newer.known, &count));
}

TEST(options_that_were_only_zeroed_are_refused) {
  minutia_verify_options zeroed = {0};
  size_t count;
  FAILS(INVALID_ARGUMENT, kept_with(&zeroed, &count));
  SAYS("_init");
  FAILS(NULL, minutia_verify_options_init(NULL, sizeof zeroed));
}
