// Evaluation, RIST and the audit.

#include "check.h"

static const minutia_print *named_prints(void) {
  static minutia_print named[PRINTS + 1];
  for (int i = 0; i < PRINTS; i++)
    named[i] = (minutia_print){prints[i].image, prints[i].name, NULL};
  named[PRINTS] = (minutia_print){blank, "blank", "1"};
  return named;
}

static void note_end(void *ended, const char *stage, size_t done, size_t total) {
  *(bool *)ended = strcmp(stage, "matching") == 0 && done == total;
}

TEST(an_evaluation_counts_its_failures_and_is_the_same_on_two_threads) {
  minutia_system *system;
  minutia_scores *scores, *threaded, *read;
  bool ended = false;
  OPTIONS(run, options);
  options.threads = 2;
  options.progress = note_end;
  options.context = &ended;
  OK(minutia_system_new(NULL, &system));
  OK(minutia_evaluate(system, named_prints(), PRINTS + 1, MINUTIA_PROTOCOL_ALL_PAIRS, NULL,
                      &scores));
  OK(minutia_evaluate(system, named_prints(), PRINTS + 1, MINUTIA_PROTOCOL_ALL_PAIRS, &options,
                      &threaded));
  char *text, *threaded_text, *name, *reason;
  OK(minutia_scores_to_text(scores, &text));
  OK(minutia_scores_to_text(threaded, &threaded_text));
  CHECK(ended && strcmp(text, threaded_text) == 0);

  minutia_summary summary;
  OK(minutia_scores_summary(scores, 100, 1, &summary));
  CHECK(summary.fingers == FINGERS && summary.genuine_pairs == FINGERS + IMPRESSIONS);
  CHECK(summary.failed_prints == 1 && summary.failed_pairs == PRINTS &&
        isnan(summary.fmr1000.value));
  CHECK(fabs(summary.zero_fmr.value - 2.0 / 6) < 1e-9);
  OK(minutia_scores_failure(scores, 0, &name, &reason));
  CHECK(strcmp(name, "blank") == 0 && strstr(reason, "no finger"));
  minutia_free(name);
  minutia_free(reason);

  minutia_scored_pair *pairs;
  minutia_operating_point *curve, point;
  size_t count;
  float score;
  OK(minutia_scores_pairs(scores, &pairs, &count));
  OK(minutia_compare_score(prints[0].enrolled, prints[1].enrolled, &score));
  CHECK(count == 36 && pairs[0].genuine && pairs[0].reference == 1 && pairs[0].score == score);
  OK(minutia_scores_curve(scores, &curve, &count));
  CHECK(curve[0].fmr == 1 && curve[count - 1].fnmr == 1);
  OK(minutia_scores_at_fmr(scores, 0.1, &point));
  CHECK(point.fmr <= 0.1 && point.fnmr == summary.zero_fmr.value);
  FAILS(INSUFFICIENT_DATA, minutia_scores_at_fmr(scores, 0.001, &point));

  OK(minutia_scores_open(scratch_file("scores.tsv", text, strlen(text)), MINUTIA_PROTOCOL_ALL_PAIRS,
                         &read));
  OK(minutia_scores_name(read, 0, &name));
  CHECK(strcmp(name, "1_0") == 0);
  for (minutia_plot plot = MINUTIA_PLOT_DET; plot <= MINUTIA_PLOT_DISTRIBUTIONS; plot++) {
    char *svg;
    const char *names[] = {"old", "<new>"};
    bool is_of_one = plot == MINUTIA_PLOT_DISTRIBUTIONS;
    OK(minutia_plot_scores(plot, names + is_of_one, (const minutia_scores *[]){scores, read},
                           2 - is_of_one, &svg));
    CHECK(strstr(svg, "&lt;new&gt;"));
    minutia_free(svg);
  }
  void *arrays[] = {text, threaded_text, name, pairs, curve};
  for (size_t i = 0; i < COUNT(arrays); i++) minutia_free(arrays[i]);
  minutia_scores_free(scores);
  minutia_scores_free(threaded);
  minutia_scores_free(read);
  minutia_system_free(system);
}

// Finds only half of the minutiae when the image lies on its side.
static int biased(void *context, const minutia_image *image, minutia_point **out, size_t *count) {
  (void)context;
  int code = minutia_extract(image, NULL, out, count);
  if (!code && minutia_image_width(image) == HEIGHT) *count /= 2;
  return code;
}

static int biased_count(void *code, const minutia_image *image, size_t *count) {
  minutia_point *points;
  OK(biased(NULL, image, &points, count));
  minutia_free(points);
  return *(int *)code;
}

TEST(rist_blames_an_extractor_that_prefers_a_direction) {
  minutia_system *system;
  minutia_rist *rist;
  OPTIONS(system, options);
  options.extractor = biased;
  OK(minutia_system_new(&options, &system));
  OPTIONS(run, run);
  run.threads = 2;
  FAILS(INVALID_ARGUMENT, minutia_rist_run(system, named_prints(), PRINTS, NULL, 0, &run, &rist));
  SAYS("thread_safe");
  OK(minutia_rist_run(system, named_prints(), PRINTS, NULL, 0, NULL, &rist));

  minutia_turn *turns, *together;
  size_t count;
  OK(minutia_rist_turns(rist, NULL, 0, &turns, &count));
  CHECK(count == 3 && turns[0].degrees == 90 && turns[0].returned < 0.6 &&
        turns[1].returned > 0.95);
  CHECK(turns[0].scores.percent_change.value < -10 &&
        fabs(turns[0].control.percent_change.value) < 2);
  CHECK(turns[0].counts.counts.verdict == MINUTIA_VERDICT_REJECTED);
  const minutia_rist *sets[] = {rist};
  OK(minutia_rist_turns(rist, sets, 1, &together, &count));
  CHECK(together[0].counts.counts.log10_p_corrected > turns[0].counts.counts.log10_p_corrected);
  char *table, *svg;
  OK(minutia_rist_to_text(rist, &table));
  OK(minutia_plot_rist((const char *[]){"biased"}, sets, 1, &svg));
  CHECK(strstr(table, "270") && strstr(svg, "biased"));

  minutia_count_test *tests;
  int code = 0;
  OK(minutia_rist_on_counts(biased_count, &code, named_prints(), PRINTS, &tests, &count));
  CHECK(count == 3 && tests[2].counts.verdict == MINUTIA_VERDICT_REJECTED && tests[2].changed == 1);
  code = 3;
  FAILS(CALLBACK,
        minutia_rist_on_counts(biased_count, &code, named_prints(), PRINTS, &tests, &count));
  CHECK(minutia_callback_code() == 3);
  void *arrays[] = {turns, together, table, svg, tests};
  for (size_t i = 0; i < COUNT(arrays); i++) minutia_free(arrays[i]);
  minutia_rist_free(rist);
  minutia_system_free(system);
}

enum { LEFT = 110, TOP = 150, SIDE = 100 };

static size_t in_the_square(const minutia_point *points, size_t count) {
  size_t inside = 0;
  for (size_t i = 0; i < count; i++)
    inside += fabsf(points[i].x - LEFT - SIDE / 2) < 40 && fabsf(points[i].y - TOP - SIDE / 2) < 40;
  return inside;
}

TEST(the_audit_finds_a_repainted_square_and_the_verifier_distrusts_it) {
  static uint8_t pixels[HEIGHT][WIDTH];
  memcpy(pixels, minutia_image_pixels(prints[0].image), sizeof pixels);
  for (int y = TOP; y < TOP + SIDE; y++)
    memcpy(&pixels[y][LEFT], minutia_image_pixels(prints[2].image) + y * WIDTH + LEFT, SIDE);
  minutia_image *processed, *map;
  minutia_audit *audit;
  minutia_audit_summary summary;
  OK(minutia_image_new(*pixels, WIDTH, HEIGHT, WIDTH, 500, &processed));
  OK(minutia_audit_new(prints[0].image, processed, &audit));
  OK(minutia_audit_summarise(audit, &summary));
  CHECK(summary.rewritten > 0.05f && summary.rewritten < 0.15f && summary.ssim < 0.99);
  CHECK(fabsf(summary.scale - 1) < 0.01f && abs(summary.tone_curve[128] - 128) < 5);

  minutia_region *regions;
  minutia_change *changes;
  float *levels;
  uint8_t *png;
  size_t count;
  OK(minutia_audit_regions(audit, &regions, &count));
  CHECK(count > 0 && abs((int)regions[0].left - LEFT) < 15 && abs((int)regions[0].top - TOP) < 15);
  OK(minutia_audit_pixels(audit, &levels, &count));
  CHECK(count == WIDTH * HEIGHT);
  OK(minutia_audit_changes(audit, NULL, &changes, &count));
  CHECK(count > 0 && changes[0].adjustment > 0.3f);
  OK(minutia_audit_picture(audit, NULL, &png, &count));
  CHECK(memcmp(png, "\x89PNG", 4) == 0);

  minutia_point *points, *kept;
  OPTIONS(verify, options);
  OK(minutia_audit_map(audit, &map));
  options.adjustment_map = map;
  OK(minutia_extract(processed, NULL, &points, &count));
  size_t before = in_the_square(points, count);
  OK(minutia_verify(processed, points, count, &options, &kept, &count, NULL));
  CHECK(before > 0 && count > 10 && in_the_square(kept, count) < before);
  void *arrays[] = {regions, changes, levels, png, points, kept};
  for (size_t i = 0; i < COUNT(arrays); i++) minutia_free(arrays[i]);
  minutia_image_free(map);
  minutia_image_free(processed);
  minutia_audit_free(audit);
}

TEST(another_impression_confirms_the_minutiae) {
  minutia_confirmation *found;
  size_t count, confirmed = 0;
  const minutia_template *others[] = {prints[1].enrolled, NULL};
  OK(minutia_confirm(prints[0].enrolled, others, 1, &found, &count));
  for (size_t i = 0; i < count; i++) confirmed += found[i].confirmed_by;
  CHECK(confirmed > count / 2);
  minutia_free(found);
  FAILS(NULL, minutia_confirm(prints[0].enrolled, others, 2, &found, &count));
  SAYS("others[1]");
}
