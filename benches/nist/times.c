// `nist-times images|pairs`: the mean microseconds that NIST's code takes for what stdin holds.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <bozorth.h>
#include <lfs.h>

#define ROUNDS 3

FILE *errorfp;
int m1_xyt = 0, max_minutiae = DEFAULT_BOZORTH_MINUTIAE;
int min_computable_minutiae = MIN_COMPUTABLE_BOZORTH_MINUTIAE;
int verbose_main, verbose_load, verbose_bozorth, verbose_threshold;

static double micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * now.tv_sec + 1e-3 * now.tv_nsec;
}

// The fastest round on the next image, or 0 at the end.
static double next_image(void) {
  int width, height, *maps[5], size[5];
  double dpi, fastest = 1e30;
  if (scanf("%d %d %lf;", &width, &height, &dpi) != 3) return 0;
  unsigned char *binary, *pixels = malloc((size_t)width * height);
  if (fread(pixels, width, height, stdin) != (size_t)height) exit(1);
  for (int round = 0; round < ROUNDS; round++) {
    MINUTIAE *minutiae;
    double start = micros();
    if (get_minutiae(&minutiae, &maps[0], &maps[1], &maps[2], &maps[3], &maps[4], &size[0], &size[1], &binary,
                     &size[2], &size[3], &size[4], pixels, width, height, 8, dpi / 25.4, &lfsparms_V2))
      exit(1);
    double took = micros() - start;
    if (took < fastest) fastest = took;
    for (int i = 0; i < 5; i++) free(maps[i]);
    free(binary);
    free_minutiae(minutiae);
  }
  free(pixels);
  return fastest;
}

static int read_list(struct xyt_struct *list) {
  if (scanf("%d", &list->nrows) != 1) return 0;
  for (int i = 0; i < list->nrows; i++) {
    if (scanf("%d %d %d", &list->xcol[i], &list->ycol[i], &list->thetacol[i]) != 3) exit(1);
    if (list->thetacol[i] > 180) list->thetacol[i] -= 360;
  }
  return 1;
}

// The same for the next pair. The probe's table is not timed, as in a search it is made once.
static double next_pair(void) {
  struct xyt_struct probe, reference;
  double fastest = 1e30;
  if (!read_list(&probe) || !read_list(&reference)) return 0;
  int length = bozorth_probe_init(&probe);
  for (int round = 0; round < ROUNDS; round++) {
    double start = micros();
    bozorth_to_gallery(length, &probe, &reference);
    double took = micros() - start;
    if (took < fastest) fastest = took;
  }
  return fastest;
}

int main(int argc, char **argv) {
  double (*next)(void) = argc > 1 && !strcmp(argv[1], "pairs") ? next_pair : next_image;
  double total = 0, took;
  int count = 0;
  errorfp = stderr;
  for (; (took = next()) > 0; count++) total += took;
  printf("%f\n", total / count);
  return !count;
}
