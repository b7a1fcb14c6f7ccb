// Files of any kind as their fingers, and records from images.

#include "../../examples/c/nist.h"
#include "check.h"

enum { PIXELS = WIDTH * HEIGHT, TYPE_4_HEADER = 18 };

static bool matches(const minutia_template *a, const struct print *b) {
  float score;
  OK(minutia_compare_score(a, b->enrolled, &score));
  return score >= minutia_score_for_rate(1e-4);
}

// A transaction with prints 0 and 2 as fingers 2 and 7, and between them an image that is too short.
static size_t write_transaction(uint8_t *out) {
  static const char header[] = "1.001:35\x1d" "1.003:1\x1f" "3\x1e" "4\x1f" "01\x1e" "4\x1f" "02\x1e"
                               "4\x1f" "03\x1d\x1c";
  size_t at = sizeof header - 1;
  CHECK(at == 35);
  memcpy(out, header, at);
  for (int i = 0; i < 3; i++) {
    size_t pixels = i == 1 ? 100 : PIXELS, length = TYPE_4_HEADER + pixels;
    const uint8_t fields[TYPE_4_HEADER] = {
        0, length >> 16, length >> 8, length, i + 1, 3, i ? 7 : 2, 255, 255, 255, 255, 255,
        0, WIDTH >> 8, WIDTH & 255, HEIGHT >> 8, HEIGHT & 255, 0};
    memcpy(out + at, fields, sizeof fields);
    memcpy(out + at + sizeof fields, minutia_image_pixels(prints[i].image), pixels);
    at += length;
  }
  return at;
}

TEST(a_transaction_gives_its_fingers_their_images_and_a_record) {
  static uint8_t bytes[3 * PIXELS];
  size_t length = write_transaction(bytes);
  minutia_file *file;
  minutia_file_label label;
  minutia_template *print;
  minutia_image *image;
  minutia_record *record;
  minutia_view view;
  char *notes;
  OK(minutia_file_open(scratch_file("card.an2", bytes, length), NULL, &file));
  CHECK(minutia_file_count(file) == 2);
  OK(minutia_file_finger(file, 1, &label));
  CHECK(label.finger == 7 && label.impression == 3 && label.has_image);
  FAILS(INVALID_ARGUMENT, minutia_file_finger(file, 2, &label));
  OK(minutia_file_template(file, 1, &print));
  CHECK(matches(print, &prints[3]) && !matches(print, &prints[1]));
  OK(minutia_file_image(file, 0, &image));
  CHECK(memcmp(minutia_image_pixels(image), minutia_image_pixels(prints[0].image), PIXELS) == 0);
  OK(minutia_file_notes(file, &notes));
  CHECK(strstr(notes, "print 2 is left out"));
  OK(minutia_file_record(file, &record));
  OK(minutia_record_view(record, 1, &view));
  CHECK(view.finger == 7 && view.width == WIDTH && view.quality > 0);
  minutia_record_free(record);
  minutia_free(notes);
  minutia_image_free(image);
  minutia_template_free(print);
  minutia_file_free(file);

  FAILS(MALFORMED, minutia_file_from_bytes(bytes, length - 1, NULL, &file));
  FAILS(INVALID_ARGUMENT, minutia_image_from_bytes(bytes, length, 0, &image));
  SAYS("3 images");
}

TEST(options_say_what_a_file_does_not) {
  const uint8_t *pixels = minutia_image_pixels(prints[0].image);
  minutia_file *file;
  minutia_image *image;
  OPTIONS(file, options);
  FAILS(UNSUPPORTED, minutia_file_from_bytes(pixels, PIXELS, &options, &file));
  options.width = WIDTH, options.height = HEIGHT;
  OK(minutia_file_from_bytes(pixels, PIXELS, &options, &file));
  OK(minutia_file_image(file, 0, &image));
  CHECK(minutia_image_dpi_source(image) == MINUTIA_DPI_ASSUMED);
  minutia_image_free(image);
  minutia_file_free(file);

  uint8_t card[255][3];
  for (size_t i = 0; i < prints[0].count; i++) {
    const minutia_point *point = &prints[0].points[i];
    card[i][0] = lroundf(point->x * 0.508f), card[i][1] = lroundf(point->y * 0.508f);
    card[i][2] = lroundf(point->direction / 5.625f) & 63;
  }
  minutia_template *print;
  options.form = MINUTIA_FORM_COMPACT_CARD;
  OK(minutia_file_from_bytes(*card, 3 * prints[0].count, &options, &file));
  OK(minutia_file_template(file, 0, &print));
  CHECK(matches(print, &prints[1]));
  FAILS(INVALID_ARGUMENT, minutia_file_image(file, 0, &image));
  minutia_template_free(print);
  minutia_file_free(file);
}

TEST(an_image_gives_a_view_with_its_size_quality_and_position) {
  minutia_record *record;
  minutia_view view;
  OK(minutia_record_new(&record));
  OK(minutia_record_add_image(record, prints[0].image, 6, 0));
  OK(minutia_record_add_image(record, prints[1].image, 6, 0));
  FAILS(NO_FINGER, minutia_record_add_image(record, blank, 6, 0));
  CHECK(minutia_record_view_count(record) == 2);
  OK(minutia_record_view(record, 1, &view));
  CHECK(view.finger == 6 && view.number == 1 && view.height == HEIGHT && view.quality > 50);
  minutia_record_free(record);
}

TEST(the_worst_pairs_come_as_lines) {
  const char rows[] = "a_1 a_2 90\nb_1 b_2 4\na_1 b_1 7\na_1 b_2 2\n";
  minutia_scores *scores;
  char *text;
  OK(minutia_scores_open(scratch_file("scores", rows, strlen(rows)), 0, &scores));
  OK(minutia_scores_worst_pairs(scores, 1, &text));
  CHECK(strcmp(text, "b_1\tb_2\t4\tgenuine\na_1\tb_1\t7\timpostor\n") == 0);
  minutia_free(text);
  minutia_scores_free(scores);
}

TEST(a_list_in_the_units_of_lfs2nist_format_is_refused) {
  MINUTIA entry = {.x = 5, .y = 5, .direction = 12, .reliability = 12}, *entries = &entry;
  MINUTIAE list = {1, 1, &entries};
  minutia_point *points;
  size_t count;
  FAILS(INVALID_MINUTIA, minutia_points_from_nbis(&list, &points, &count));
  SAYS("lfs2nist_format");
  entry.direction = 270, entry.reliability = 1;
  FAILS(INVALID_MINUTIA, minutia_points_from_nbis(&list, &points, &count));
}
