// NIST's MINDTCT and BOZORTH3, called as any NBIS program calls them, and as callbacks.

#ifndef NIST_H
#define NIST_H

#include <minutia.h>
#include <stdio.h>
#include <stdlib.h>

#include <bozorth.h>
#include <lfs.h>

// BOZORTH3 leaves these for its program to define.
#define NIST_GLOBALS                                             \
  FILE *errorfp;                                                 \
  int m1_xyt = 0, max_minutiae = DEFAULT_BOZORTH_MINUTIAE;       \
  int min_computable_minutiae = MIN_COMPUTABLE_BOZORTH_MINUTIAE; \
  int verbose_main, verbose_load, verbose_bozorth, verbose_threshold;

static inline int detect(const minutia_image *image, MINUTIAE **minutiae) {
  int *maps[5], map_width, map_height, width, height, depth;
  unsigned char *binary, *pixels = (unsigned char *)minutia_image_pixels(image);
  int code = get_minutiae(minutiae, &maps[0], &maps[1], &maps[2], &maps[3], &maps[4], &map_width,
                          &map_height, &binary, &width, &height, &depth, pixels,
                          minutia_image_width(image), minutia_image_height(image), 8,
                          minutia_image_dpi(image) / 25.4, &lfsparms_V2);
  if (code) return code;
  for (int i = 0; i < 5; i++) free(maps[i]);
  free(binary);
  return 0;
}

static inline int mindtct(void *context, const minutia_image *image, minutia_point **out,
                          size_t *out_count) {
  (void)context;
  MINUTIAE *minutiae;
  int code = detect(image, &minutiae);
  if (code) return code;
  code = minutia_points_from_nbis(minutiae, out, out_count);
  free_minutiae(minutiae);
  return code;
}

// When its tables overflow, BOZORTH3 returns 4000, which would pass any threshold.
static inline int bozorth_score(struct xyt_struct *probe, struct xyt_struct *reference) {
  int score = bozorth_main(probe, reference);
  return score == QQ_OVERFLOW_SCORE ? 0 : score;
}

static inline int bozorth3(void *context, const minutia_point *probe, size_t probe_count,
                           const minutia_point *reference, size_t reference_count,
                           minutia_similarity *out) {
  (void)context;
  struct xyt_struct a, b;
  int code = minutia_points_to_xyt(probe, probe_count, MINUTIA_MAX_SIDE, &a);
  if (!code) code = minutia_points_to_xyt(reference, reference_count, MINUTIA_MAX_SIDE, &b);
  if (!code) out->score = bozorth_score(&a, &b);
  return code;
}

#endif
