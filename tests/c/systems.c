// Callbacks: what comes back when they fail, and what the twist does with them.

#include "check.h"

struct script {
  int extractor_code, matcher_code;
  float score, rotation;
  bool spoil;
};

static int scripted_extractor(void *context, const minutia_image *image, minutia_point **out,
                              size_t *count) {
  const struct script *script = context;
  if (script->extractor_code) return script->extractor_code;
  int code = minutia_extract(image, NULL, out, count);
  if (!code && script->spoil) (*out)->x = NAN;
  return code;
}

static int scripted_matcher(void *context, const minutia_point *probe, size_t probe_count,
                            const minutia_point *reference, size_t reference_count,
                            minutia_similarity *out) {
  const struct script *script = context;
  CHECK(probe != reference && probe_count > 0 && reference_count > 0);
  *out = (minutia_similarity){script->score, script->rotation};
  return script->matcher_code;
}

struct pair {
  minutia_system *system;
  minutia_subject *probe, *reference;
};

static struct pair pair_of(minutia_system *system) {
  struct pair pair = {.system = system};
  OK(minutia_subject_from_image(system, prints[0].image, &pair.probe));
  OK(minutia_subject_from_points(system, prints[1].points, prints[1].count, NULL, 500,
                                 &pair.reference));
  return pair;
}

static void free_pair(struct pair pair) {
  minutia_subject_free(pair.probe);
  minutia_subject_free(pair.reference);
  minutia_system_free(pair.system);
}

static minutia_status compare(struct pair pair, float *score, minutia_report *reports) {
  return minutia_system_compare(pair.system, pair.probe, pair.reference, score, reports);
}

static minutia_system *scripted(struct script *script) {
  OPTIONS(system, options);
  options.context = script;
  options.extractor = scripted_extractor;
  options.matcher = scripted_matcher;
  options.twist = true;
  OK(minutia_twist_band(1, &options.twist_low, &options.twist_high));
  minutia_system *system;
  OK(minutia_system_new(&options, &system));
  return system;
}

TEST(a_callback_s_failure_comes_back_with_its_code) {
  struct script script = {.score = 1, .rotation = 30};
  struct pair pair = pair_of(scripted(&script));
  minutia_subject *subject = NULL;
  float score = -5;

  script.extractor_code = -210;
  FAILS(CALLBACK, minutia_subject_from_image(pair.system, prints[0].image, &subject));
  CHECK(minutia_callback_code() == -210);
  FAILS(CALLBACK, compare(pair, &score, NULL));
  SAYS("-210");
  script = (struct script){.matcher_code = 7};
  FAILS(CALLBACK, compare(pair, &score, NULL));
  CHECK(minutia_callback_code() == 7);
  script = (struct script){.score = NAN, .spoil = true};
  FAILS(CALLBACK, compare(pair, &score, NULL));
  FAILS(CALLBACK, minutia_subject_from_image(pair.system, prints[0].image, &subject));
  SAYS("index 0");
  FAILS(NO_FINGER, minutia_subject_from_image(pair.system, blank, &subject));
  CHECK(!subject && score == -5);
  free_pair(pair);
}

TEST(the_report_says_what_was_done_and_why) {
  struct script script = {.score = -1, .rotation = 30};
  struct pair pair = pair_of(scripted(&script));
  minutia_report report;
  float score;
  OK(compare(pair, &score, &report));
  CHECK(report.outcome == MINUTIA_TWIST_BELOW_BAND && isnan(report.second));
  script.score = 100;
  OK(compare(pair, &score, &report));
  CHECK(report.outcome == MINUTIA_TWIST_ABOVE_BAND && score == 100);
  script.score = 1;
  OK(compare(pair, &score, &report));
  CHECK(report.outcome == MINUTIA_TWIST_DONE && fabsf(report.rotation - 30) < 0.01f);
  CHECK(report.extractions == 1 && !isnan(report.probe_turn) && isnan(report.reference_turn));
  OK(minutia_system_compare(pair.system, pair.reference, pair.reference, &score, &report));
  CHECK(report.outcome == MINUTIA_TWIST_NO_IMAGE);
  free_pair(pair);
}

TEST(fused_systems_outlive_their_parts_and_take_only_their_own_subjects) {
  struct script script = {.score = 5};
  minutia_system *parts[2] = {scripted(&script)}, *fused;
  OK(minutia_system_new(NULL, &parts[1]));
  OK(minutia_system_fuse((const minutia_system *const *)parts, 2, MINUTIA_COMBINE_MEAN, &fused));
  struct pair pair = pair_of(fused);
  minutia_report reports[2];
  float score;
  FAILS(INVALID_ARGUMENT,
        minutia_system_compare(parts[0], pair.probe, pair.reference, &score, NULL));
  minutia_system_free(parts[0]);
  minutia_system_free(parts[1]);
  OK(compare(pair, &score, reports));
  CHECK(reports[0].score == 5 && reports[1].score > 40);
  CHECK(fabsf(score - (5 + reports[1].score) / 2) < 0.001f);
  free_pair(pair);
}

TEST(bad_system_options_are_refused) {
  minutia_system *system;
  OPTIONS(system, options);
  options.twist = true;
  options.twist_low = options.twist_high + 1;
  FAILS(INVALID_ARGUMENT, minutia_system_new(&options, &system));
  options.twist = false;
  options.twist_combine = 99;
  FAILS(INVALID_ARGUMENT, minutia_system_new(&options, &system));
  FAILS(INVALID_ARGUMENT, minutia_system_fuse(NULL, 0, MINUTIA_COMBINE_MAX, &system));
}
