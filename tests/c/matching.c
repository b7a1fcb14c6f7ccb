#include "check.h"

static bool is_match(const minutia_template *a, const minutia_template *b) {
  float score;
  OK(minutia_compare_score(a, b, &score));
  return score >= minutia_score_for_rate(1e-4);
}

TEST(one_finger_matches_and_another_does_not) {
  minutia_comparison result;
  minutia_pair *pairs;
  size_t count;
  OK(minutia_compare(prints[0].enrolled, prints[1].enrolled, &result));
  OK(minutia_compare_pairs(prints[0].enrolled, prints[1].enrolled, &pairs, &count));
  CHECK(result.score > 40 && result.used_texture && result.pair_count == count && count > 10);
  CHECK(!is_match(prints[0].enrolled, prints[2].enrolled));

  minutia_point *first, *second;
  OK(minutia_template_points(prints[0].enrolled, &first, &count));
  OK(minutia_template_points(prints[1].enrolled, &second, &count));
  minutia_point a = first[pairs[5].first], b = second[pairs[5].second];
  float turn = result.rotation * acosf(-1) / 180;
  float x = a.x * cosf(turn) + a.y * sinf(turn) + result.shift_x;
  float y = a.y * cosf(turn) - a.x * sinf(turn) + result.shift_y;
  CHECK(hypotf(x - b.x, y - b.y) < 20);
  minutia_free(first);
  minutia_free(second);
  minutia_free(pairs);
}

TEST(templates_of_every_kind_match_each_other) {
  minutia_point *points;
  size_t count;
  OK(minutia_extract(prints[0].image, NULL, &points, &count));
  CHECK(true_among(&prints[0], points, count) >= 0.7 * prints[0].count);
  minutia_template *kinds[3];
  OK(minutia_template_from_points(points, count, prints[0].image, 0, &kinds[0]));
  OK(minutia_template_from_points(points, count, NULL, 500, &kinds[1]));
  OK(minutia_template_without_texture(prints[0].enrolled, &kinds[2]));
  for (size_t i = 0; i < COUNT(kinds); i++) {
    minutia_comparison result;
    float quality;
    OK(minutia_compare(kinds[i], prints[1].enrolled, &result));
    OK(minutia_template_quality(kinds[i], &quality));
    CHECK(result.score > 40 && result.used_texture == (i == 0));
    CHECK(quality > 0 && quality <= 1 && minutia_template_dpi(kinds[i]) == 500);
    minutia_template_free(kinds[i]);
  }
  FAILS(TOO_FEW_MINUTIAE, minutia_template_from_points(points, 2, NULL, 500, &kinds[0]));
  minutia_free(points);
}

TEST(a_wrong_resolution_is_a_reason) {
  minutia_image *image;
  minutia_template *print;
  OK(minutia_image_new(minutia_image_pixels(prints[0].image), WIDTH, HEIGHT, WIDTH, 1200, &image));
  FAILS(RESOLUTION_MISMATCH, minutia_template_from_image(image, &print));
  minutia_image_free(image);
}

TEST(a_stored_template_comes_back_unless_it_is_damaged) {
  uint8_t *bytes, *read;
  size_t length;
  minutia_template *loaded;
  OK(minutia_template_to_bytes(prints[0].enrolled, &bytes, &length));
  OK(minutia_read_file(scratch_file("template", bytes, length), &read, &length));
  OK(minutia_template_from_bytes(read, length, &loaded));
  CHECK(is_match(loaded, prints[1].enrolled));
  minutia_template_free(loaded);
  read[length / 2] ^= 1;
  FAILS(MALFORMED, minutia_template_from_bytes(read, length, &loaded));
  minutia_free(bytes);
  minutia_free(read);
}

TEST(text_formats_carry_the_minutiae) {
  const struct print *print = &prints[0];
  minutia_point *points;
  size_t count, width, height;
  char *text;
  for (minutia_xyt_form form = MINUTIA_XYT_DEFAULT; form <= MINUTIA_XYT_M1; form++) {
    OK(minutia_write_xyt(print->points, print->count, form, HEIGHT, &text));
    OK(minutia_read_xyt((uint8_t *)text, strlen(text), form, HEIGHT, &points, &count));
    CHECK(true_among(print, points, count) == print->count);
    minutia_free(points);
    if (form == MINUTIA_XYT_M1)
      FAILS(INVALID_ARGUMENT, minutia_read_xyt((uint8_t *)text, strlen(text), MINUTIA_XYT_DEFAULT,
                                               HEIGHT, &points, &count));
    minutia_free(text);
  }
  FAILS(MALFORMED,
        minutia_read_xyt((const uint8_t *)"1 2 x", 5, MINUTIA_XYT_M1, 0, &points, &count));

  OK(minutia_write_min(print->points, print->count, WIDTH, HEIGHT, &text));
  OK(minutia_read_min((uint8_t *)text, strlen(text), &points, &count, &width, &height));
  CHECK(true_among(print, points, count) == print->count && width == WIDTH && height == HEIGHT);
  minutia_free(points);
  minutia_free(text);
}

TEST(records_of_every_standard_carry_their_views) {
  minutia_record *record, *read;
  OK(minutia_record_new(&record));
  OK(minutia_record_add_view(record, prints[0].points, prints[0].count, WIDTH, HEIGHT, 500, 2, 0,
                             0));
  minutia_point many[300];
  for (int i = 0; i < 300; i++) many[i] = (minutia_point){i, i, i, 0.5f, MINUTIA_KIND_ENDING};
  OK(minutia_record_add_view(record, many, COUNT(many), WIDTH, HEIGHT, 500, 7, 0, 0));

  for (minutia_standard standard = 0; standard <= MINUTIA_STANDARD_ANSI_2009; standard++) {
    uint8_t *bytes;
    size_t length, dropped, count;
    minutia_view view;
    minutia_point *points;
    minutia_template *print;
    OK(minutia_record_to_bytes(record, standard, &bytes, &length, &dropped, NULL));
    OK(minutia_record_from_bytes(bytes, length, &read));
    CHECK(dropped == 45 && minutia_record_standard(read) == standard);
    CHECK(minutia_record_view_count(read) == 2);
    OK(minutia_record_view(read, 1, &view));
    CHECK(view.finger == 7 && view.width == WIDTH && view.y_resolution == 197);
    FAILS(INVALID_ARGUMENT, minutia_record_view(read, 2, &view));
    OK(minutia_record_points(read, 0, &points, &count));
    CHECK(true_among(&prints[0], points, count) == prints[0].count);
    OK(minutia_record_template(read, 0, &print));
    CHECK(is_match(print, prints[1].enrolled));
    minutia_template_free(print);
    minutia_free(points);
    minutia_record_free(read);
    FAILS(MALFORMED, minutia_record_from_bytes(bytes, length - 9, &read));
    minutia_free(bytes);
  }
  minutia_record_free(record);
}
