// Features, their selection, and the classifiers.

#include "check.h"

static float *patch_of(size_t side) {
  float *patch;
  size_t length;
  OK(minutia_patches(prints[0].image, prints[0].points, 1, side, 1, &patch, &length));
  CHECK(length == side * side);
  return patch;
}

static float dot(const float *a, const float *b, size_t length) {
  float sum = 0;
  for (size_t i = 0; i < length; i++) sum += a[i] * b[i];
  return sum;
}

static void check_svg(char *svg) {
  CHECK(strstr(svg, "<svg") && strstr(svg, "</svg>"));
  minutia_free(svg);
}

TEST(a_wedge_s_energy_is_that_of_its_steered_filters) {
  enum { PATCH = MINUTIA_WEDGE_SIDE * MINUTIA_WEDGE_SIDE };
  minutia_wedge *wedge;
  float *patch = patch_of(MINUTIA_WEDGE_SIDE), *bases, *filters, *energy;
  size_t length;
  char *svg;
  FAILS(INVALID_ARGUMENT, minutia_wedge_new(0, &wedge));
  OK(minutia_wedge_new(18, &wedge));
  OK(minutia_wedge_bases(wedge, &bases, &length));
  CHECK(length == 2 * 18 * PATCH);
  OK(minutia_wedge_steer(wedge, 40, &filters, &length));
  OK(minutia_wedge_energies(wedge, patch, 1, &energy, &length));
  float even = dot(filters, patch, PATCH), odd = dot(filters + PATCH, patch, PATCH);
  CHECK(length == MINUTIA_WEDGE_DIRECTIONS &&
        fabsf(energy[20] / (even * even + odd * odd) - 1) < 0.01f);
  OK(minutia_plot_wedge(wedge, "ending", patch, &svg));
  check_svg(svg);
  FAILS(INVALID_ARGUMENT, minutia_patches(blank, prints[0].points, 1, 24, NAN, &patch, &length));
  minutia_free(energy);
  minutia_free(filters);
  minutia_free(bases);
  minutia_free(patch);
  minutia_wedge_free(wedge);
}

TEST(a_gabor_expansion_rebuilds_its_patch) {
  enum { PATCH = MINUTIA_GABOR_SIDE * MINUTIA_GABOR_SIDE };
  minutia_gabor *gabor;
  float *patch = patch_of(MINUTIA_GABOR_SIDE), *closed, *iterated, *rebuilt, *bases;
  size_t count, length;
  char *svg;
  OK(minutia_gabor_new(NULL, &gabor));
  OK(minutia_gabor_expand(gabor, patch, 1, &closed, &count));
  CHECK(count == 272);
  OK(minutia_gabor_iterate(gabor, patch, 1000, &iterated, &count));
  CHECK(fabsf(dot(closed, iterated, count) / dot(closed, closed, count) - 1) < 0.05f);
  OK(minutia_gabor_reconstruct(gabor, closed, count, &rebuilt, &length));
  CHECK(length == PATCH && dot(rebuilt, patch, PATCH) > 0.7f * dot(patch, patch, PATCH));
  OK(minutia_plot_gabor(gabor, patch, &svg));
  check_svg(svg);
  minutia_gabor_free(gabor);

  OPTIONS(gabor, options);
  options.scales = &(minutia_gabor_scale){.centres = 2, .period = 9, .sigma = 4};
  options.scale_count = 1;
  OK(minutia_gabor_new(&options, &gabor));
  OK(minutia_gabor_bases(gabor, &bases, &length));
  CHECK(length == 2 * 2 * options.orientations * 2 * PATCH);
  OK(minutia_plot_gabor(gabor, NULL, &svg));
  check_svg(svg);
  minutia_gabor_free(gabor);
  float *arrays[] = {patch, closed, iterated, rebuilt, bases};
  for (size_t i = 0; i < COUNT(arrays); i++) minutia_free(arrays[i]);
}

TEST(the_verifiers_features_come_in_rows) {
  size_t widths[] = {180, 272, 266}, length;
  for (minutia_features kind = 0; kind < COUNT(widths); kind++) {
    float *rows;
    OK(minutia_point_features(prints[0].image, prints[0].points, 3, kind, &rows, &length));
    CHECK(length == 3 * widths[kind] && dot(rows, rows, length) > 0);
    minutia_free(rows);
  }
}

enum { ROWS = 60 };
static float rows[ROWS][3];
static uint8_t labels[ROWS];

// Only the middle feature tells the classes apart.
static minutia_samples *separable(void) {
  for (int i = 0; i < ROWS; i++) {
    labels[i] = i % 2;
    for (int k = 0; k < 3; k++) rows[i][k] = sinf(i * (k + 1.3f)) + (k == 1) * 6 * labels[i];
  }
  minutia_samples *samples;
  OK(minutia_samples_new(*rows, ROWS, 3, labels, &samples));
  return samples;
}

TEST(selection_finds_the_telling_feature) {
  minutia_samples *samples = separable(), *selected;
  size_t *best, *above, count;
  float *d;
  OK(minutia_samples_best(samples, 2, &best, &count));
  CHECK(count == 2 && best[0] == 1);
  OK(minutia_samples_above(samples, 0.5f, &above, &count));
  CHECK(count == 1 && above[0] == 1);
  OK(minutia_samples_select(samples, above, count, &selected));
  OK(minutia_samples_discriminability(selected, &d, &count));
  CHECK(count == 1 && fabsf(d[0] - 6 / sqrtf(2)) < 0.3f);
  minutia_free(best);
  minutia_free(above);
  minutia_free(d);
  minutia_samples_free(selected);
  minutia_samples_free(samples);
  FAILS(INSUFFICIENT_DATA, minutia_samples_new(*rows, ROWS, 3, (uint8_t[ROWS]){0}, &samples));
}

TEST(every_classifier_learns_and_is_stored) {
  minutia_samples *samples = separable();
  minutia_classifier *trained[3], *loaded;
  OPTIONS(network, options);
  options.hidden = (size_t[]){4, 3};
  options.hidden_count = 2;
  OK(minutia_classifier_train_fisher(samples, &trained[0]));
  OK(minutia_classifier_train_bayes(samples, -1, &trained[1]));
  OK(minutia_classifier_train_network(samples, &options, &trained[2]));
  FAILS(INVALID_ARGUMENT, minutia_classifier_train_bayes(samples, NAN, &loaded));
  minutia_samples_free(samples);

  for (size_t kind = 0; kind < COUNT(trained); kind++) {
    uint8_t *bytes;
    size_t length;
    float out[ROWS];
    OK(minutia_classifier_to_bytes(trained[kind], &bytes, &length));
    OK(minutia_classifier_from_bytes(bytes, length, &loaded));
    OK(minutia_classifier_scores(loaded, *rows, ROWS, 3, out));
    for (int i = 0; i < ROWS; i++) CHECK((out[i] > 0) == labels[i]);
    if (kind > 0) {
      OK(minutia_classifier_probabilities(loaded, *rows, ROWS, 3, out));
      for (int i = 0; i < ROWS; i++) CHECK(fabsf(out[i] - labels[i]) < 0.2f);
    }
    FAILS(INVALID_ARGUMENT, minutia_classifier_scores(loaded, *rows, ROWS, 2, out));
    minutia_classifier_free(loaded);
    FAILS(MALFORMED, minutia_classifier_from_bytes(bytes, length - 1, &loaded));
    minutia_classifier_free(trained[kind]);
    minutia_free(bytes);
  }
}
