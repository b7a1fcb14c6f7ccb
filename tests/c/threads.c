// Eight threads on shared handles, and many calls that leak nothing.

#include <pthread.h>
#include <stdatomic.h>

#include "../../examples/c/nist.h"
#include "check.h"

enum { THREADS = 8 };

static atomic_int in_nbis;

static int lone_mindtct(void *context, const minutia_image *image, minutia_point **out,
                        size_t *count) {
  CHECK(atomic_fetch_add(&in_nbis, 1) == 0);
  int code = mindtct(context, image, out, count);
  atomic_fetch_sub(&in_nbis, 1);
  return code;
}

struct shared {
  minutia_verifier *verifier;
  minutia_gallery *gallery;
  minutia_system *nbis;
  minutia_subject *subjects[3];
};

struct results {
  float scores[PRINTS][PRINTS], probabilities[PRINTS], twisted[3], found[PRINTS];
};

static struct shared share(void) {
  struct shared shared;
  OPTIONS(system, options);
  options.extractor = lone_mindtct;
  options.matcher = bozorth3;
  options.verify = options.twist = true;
  options.twist_high = 10000;
  OK(minutia_verifier_new(MINUTIA_METHOD_FUSED, &shared.verifier));
  OK(minutia_system_new(&options, &shared.nbis));
  for (size_t i = 0; i < COUNT(shared.subjects); i++)
    OK(minutia_subject_from_image(shared.nbis, prints[i].image, &shared.subjects[i]));
  OK(minutia_gallery_new(&shared.gallery));
  for (int i = 0; i < PRINTS; i += IMPRESSIONS)
    OK(minutia_gallery_add(shared.gallery, i, prints[i].enrolled));
  return shared;
}

static void unshare(struct shared shared) {
  for (size_t i = 0; i < COUNT(shared.subjects); i++) minutia_subject_free(shared.subjects[i]);
  minutia_gallery_free(shared.gallery);
  minutia_system_free(shared.nbis);
  minutia_verifier_free(shared.verifier);
}

static void *work(void *context) {
  const struct shared *shared = context;
  struct results *results = calloc(1, sizeof *results);
  char path[64];
  minutia_image *missing;
  snprintf(path, sizeof path, "missing-%p.png", (void *)results);
  FAILS(IO, minutia_image_open(path, 0, &missing));

  for (size_t i = 0; i < COUNT(results->twisted); i++)
    OK(minutia_system_compare(shared->nbis, shared->subjects[i], shared->subjects[(i + 1) % 3],
                              &results->twisted[i], NULL));
  for (int i = 0; i < PRINTS; i++) {
    minutia_template *print;
    minutia_point assessed;
    OK(minutia_template_from_image(prints[i].image, &print));
    for (int j = 0; j < PRINTS; j++)
      OK(minutia_compare_score(print, prints[j].enrolled, &results->scores[i][j]));
    OK(minutia_assess(prints[i].image, prints[i].points, 1, shared->verifier, &assessed));
    results->probabilities[i] = assessed.quality;

    // A change that alters nothing, to meet the other threads' searches.
    minutia_hit *hits;
    size_t count;
    OK(minutia_gallery_replace(shared->gallery, 0, prints[0].enrolled));
    OK(minutia_search(shared->gallery, print, NULL, &hits, &count));
    CHECK(count > 0);
    results->found[i] = hits[0].score;
    minutia_free(hits);
    minutia_template_free(print);
  }
  SAYS(path);
  return results;
}

TEST(eight_threads_on_shared_handles_give_the_single_threaded_results) {
  struct shared shared = share();
  struct results *alone = work(&shared);
  CHECK(alone->scores[0][1] > 40 && alone->twisted[0] > 40);
  unshare(shared);

  // New subjects, so that the threads also race to turn them.
  shared = share();
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, work, &shared) == 0);
  for (int i = 0; i < THREADS; i++) {
    void *together;
    CHECK(pthread_join(threads[i], &together) == 0 && memcmp(together, alone, sizeof *alone) == 0);
    free(together);
  }
  free(alone);
  unshare(shared);
}

// AddressSanitizer's count. Unlike its leak check, it also sees memory that is still reachable.
size_t __sanitizer_get_current_allocated_bytes(void);

static int refuse(void *context, const minutia_image *image, minutia_point **out, size_t *count) {
  (void)context, (void)image, (void)out, (void)count;
  return -1;
}

// Returns how many calls it made, not counting those that free.
static int one_round(void) {
  enum { SIDE = 48 };
  const struct print *print = &prints[0];
  int calls = 0;
  minutia_image *image, *turned;
  minutia_template *enrolled, *loaded;
  minutia_system *system;
  minutia_subject *subject;
  minutia_comparison result;
  minutia_point *points, outside = {.x = 999};
  uint8_t *bytes;
  char *text;
  size_t count;
  OPTIONS(system, options);
  options.extractor = refuse;

  const uint8_t *middle = minutia_image_pixels(print->image) + HEIGHT / 2 * WIDTH + WIDTH / 2;
  calls++, OK(minutia_image_new(middle, SIDE, SIDE, WIDTH, 500, &image));
  calls++, OK(minutia_image_rotate(image, 90, &turned));
  calls++,
      OK(minutia_verify(image, &(minutia_point){.x = 20, .y = 20}, 1, NULL, &points, &count, NULL));
  calls++, FAILS(INVALID_MINUTIA, minutia_verify(image, &outside, 1, NULL, &points, &count, NULL));
  minutia_free(points);
  calls++, OK(minutia_template_from_points(print->points, 12, NULL, 500, &enrolled));
  calls++, OK(minutia_template_to_bytes(enrolled, &bytes, &count));
  calls++, OK(minutia_template_from_bytes(bytes, count, &loaded));
  calls++, FAILS(MALFORMED, minutia_template_from_bytes(bytes, count - 1, &loaded));
  calls++, OK(minutia_compare(print->enrolled, prints[1].enrolled, &result));
  calls++, OK(minutia_write_xyt(print->points, 5, MINUTIA_XYT_NATIVE, HEIGHT, &text));
  calls++, OK(minutia_system_new(&options, &system));
  calls++, FAILS(CALLBACK, minutia_subject_from_image(system, image, &subject));
  calls++, FAILS(MALFORMED,
                 minutia_image_from_bytes((const uint8_t *)"\x89PNG\r\n\x1a\n", 8, 0, &image));
  calls++, FAILS(NULL, minutia_extract(image, NULL, &points, NULL));
  minutia_free(text);
  minutia_free(bytes);
  minutia_system_free(system);
  minutia_template_free(loaded);
  minutia_template_free(enrolled);
  minutia_image_free(turned);
  minutia_image_free(image);
  return calls;
}

TEST(a_hundred_thousand_calls_leak_nothing) {
  one_round();
  size_t before = __sanitizer_get_current_allocated_bytes();
  for (int calls = 0; calls < 100000;) calls += one_round();
  // Threads of earlier tests may still be giving theirs back.
  CHECK(before > 0 && __sanitizer_get_current_allocated_bytes() <= before);
}
