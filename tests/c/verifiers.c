#include "check.h"

// The mean probability of a print's true minutiae, less that of its false ones.
static float margin(const minutia_verifier *verifier, const struct print *print) {
  minutia_point *points = candidates_of(print);
  OK(minutia_assess(print->image, points, 2 * print->count, verifier, points));
  float sum = 0;
  for (size_t i = 0; i < print->count; i++)
    sum += points[i].quality - points[print->count + i].quality;
  minutia_free(points);
  return sum / print->count;
}

TEST(verifying_drops_the_false_candidates) {
  const struct print *print = &prints[0];
  minutia_point *candidates = candidates_of(print), *kept;
  size_t count, *indices;
  OPTIONS(verify, options);
  options.threshold = 0.5f;
  options.correct = false;
  OK(minutia_verify(print->image, candidates, 2 * print->count, &options, &kept, &count, &indices));
  size_t genuine = true_among(print, kept, count);
  CHECK(genuine >= 0.7 * print->count && genuine >= 0.9 * count);
  for (size_t i = 0; i < count; i++)
    CHECK(kept[i].x == candidates[indices[i]].x && kept[i].quality >= 0.5f);
  minutia_free(indices);
  minutia_free(kept);
  minutia_free(candidates);
}

TEST(bad_candidates_are_named_and_none_give_none) {
  const minutia_image *image = prints[0].image;
  minutia_point *kept, good = prints[0].points[0], points[2] = {good, good};
  size_t count;
  points[1].direction = NAN;
  FAILS(INVALID_MINUTIA, minutia_verify(image, points, 2, NULL, &kept, &count, NULL));
  SAYS("index 1");
  points[1] = (minutia_point){.x = WIDTH + 50, .y = 5};
  FAILS(INVALID_MINUTIA, minutia_assess(image, points, 2, NULL, points));
  CHECK(memcmp(points, &good, sizeof good) == 0);
  points[1] = (minutia_point){.kind = 9};
  FAILS(INVALID_MINUTIA, minutia_verify(image, points, 2, NULL, &kept, &count, NULL));
  minutia_point *both = candidates_of(&prints[0]), *false_ones = both + prints[0].count;
  FAILS(CANDIDATES_DO_NOT_FIT,
        minutia_verify(image, false_ones, prints[0].count, NULL, &kept, &count, NULL));
  minutia_free(both);
  OPTIONS(verify, options);
  options.threshold = NAN;
  FAILS(INVALID_ARGUMENT, minutia_verify(image, points, 1, &options, &kept, &count, NULL));

  OK(minutia_verify(image, NULL, 0, NULL, &kept, &count, NULL));
  CHECK(count == 0);
  minutia_free(kept);
  OK(minutia_assess(image, NULL, 0, NULL, NULL));
  OK(minutia_verify(blank, prints[0].points, prints[0].count, NULL, &kept, &count, NULL));
  CHECK(count == 0);
  minutia_free(kept);
}

TEST(every_method_is_stored_and_a_damaged_model_is_refused) {
  minutia_verifier *verifier, *loaded;
  for (minutia_method method = 0; method <= MINUTIA_METHOD_FUSED; method++) {
    uint8_t *bytes;
    size_t length;
    OK(minutia_verifier_new(method, &verifier));
    OK(minutia_verifier_to_bytes(verifier, &bytes, &length));
    OK(minutia_verifier_from_bytes(bytes, length, &loaded));
    CHECK(margin(verifier, &prints[0]) > 0.2f);
    CHECK(margin(loaded, &prints[0]) == margin(verifier, &prints[0]));
    minutia_verifier_free(verifier);
    minutia_verifier_free(loaded);
    bytes[length / 2] ^= 1;
    FAILS(MALFORMED, minutia_verifier_from_bytes(bytes, length, &loaded));
    minutia_free(bytes);
  }
  FAILS(INVALID_ARGUMENT, minutia_verifier_new(99, &verifier));
  FAILS(MALFORMED, minutia_verifier_from_bytes(NULL, 0, &verifier));
}

static void count_steps(void *steps, const char *stage, size_t done, size_t total) {
  CHECK(strcmp(stage, "training") == 0 && done <= total);
  ++*(size_t *)steps;
}

TEST(verifiers_are_trained_and_fine_tuned) {
  minutia_labelled_print labelled[PRINTS - IMPRESSIONS];
  for (size_t i = 0; i < COUNT(labelled); i++) {
    const struct print *p = &prints[i];
    labelled[i] = (minutia_labelled_print){p->image, p->name,          p->points,
                                           p->count, candidates_of(p), 2 * p->count};
  }
  const struct print *unseen = &prints[PRINTS - 1];
  size_t steps = 0;
  OPTIONS(network, network);
  network.epochs = 30;
  OPTIONS(train, options);
  options.network = &network;
  options.select_best = 24;
  options.steps = 3;
  options.progress = count_steps;
  options.context = &steps;

  minutia_verifier *verifier, *tuned;
  for (minutia_method method = MINUTIA_METHOD_WEDGE; method <= MINUTIA_METHOD_FUSED; method++) {
    OK(minutia_verifier_train(method, labelled, COUNT(labelled), &options, &verifier));
    CHECK(margin(verifier, unseen) > 0.2f);
    FAILS(INVALID_ARGUMENT, minutia_verifier_fine_tune(verifier, labelled, 1, &options, &tuned));
    minutia_verifier_free(verifier);
    FAILS(INSUFFICIENT_DATA, minutia_verifier_train(method, NULL, 0, &options, &verifier));
  }
  OK(minutia_verifier_train(MINUTIA_METHOD_DEFAULT, labelled, 2, &options, &verifier));
  OK(minutia_verifier_fine_tune(NULL, labelled, 2, &options, &tuned));
  CHECK(steps == 6);
  CHECK(margin(tuned, unseen) > 0.5f && margin(tuned, unseen) != margin(NULL, unseen));
  CHECK(margin(verifier, unseen) < margin(tuned, unseen));
  minutia_verifier_free(verifier);
  minutia_verifier_free(tuned);
  for (size_t i = 0; i < COUNT(labelled); i++) minutia_free((void *)labelled[i].candidates);
}
