// Adds verification, and then the twist, to NIST's own get_minutiae and bozorth_main. It prints
// both names and the score of every pair of images, as `evaluate --read` takes them.
// docs/nbis.md says how to build it.

#include <string.h>

#include "nist.h"

NIST_GLOBALS

static void check(int code, const char *path) {
  if (code == 0) return;
  const char *why = code > 0 ? minutia_error_message() : "NBIS failed";
  if (strstr(why, path)) fprintf(stderr, "%s\n", why);
  else fprintf(stderr, "%s: %s\n", path, why);
  exit(1);
}

// Verification is one call between the two that an NBIS program has already.
static int verified(const minutia_image *image, struct xyt_struct *xyt) {
  MINUTIAE *minutiae;
  int code = detect(image, &minutiae);
  if (code) return code;
  code = minutia_verify_nbis(minutiae, minutia_image_pixels(image), minutia_image_width(image),
                             minutia_image_height(image), minutia_image_dpi(image), NULL, xyt);
  free_minutiae(minutiae);
  return code;
}

// The twist has to extract again, so it takes the two as callbacks.
static int nbis_system(bool improved, minutia_system **system) {
  minutia_system_options options;
  minutia_system_options_init(&options, sizeof options);
  options.extractor = mindtct;
  options.matcher = bozorth3;
  options.verify = options.twist = improved;
  return minutia_system_new(&options, system);
}

// The file's name, without its folder and extension.
static void print_name(const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *dot = strrchr(name, '.');
  printf("%.*s\t", dot ? (int)(dot - name) : (int)strlen(name), name);
}

int main(int argc, char **argv) {
  const char *mode = argc > 3 ? argv[1] : "";
  bool twist = !strcmp(mode, "nbis-verified-twist");
  minutia_system *system = NULL;
  if (twist || !strcmp(mode, "nbis")) {
    check(nbis_system(twist, &system), mode);
  } else if (strcmp(mode, "nbis-verified")) {
    fprintf(stderr, "usage: %s nbis|nbis-verified|nbis-verified-twist IMAGE IMAGE...\n", argv[0]);
    return 1;
  }
  errorfp = stderr;

  int count = argc - 2;
  char **paths = argv + 2;
  struct print {
    struct xyt_struct xyt;
    minutia_subject *subject;
  } *prints = calloc(count, sizeof *prints);
  if (!prints) return 1;
  for (int i = 0; i < count; i++) {
    minutia_image *image;
    check(minutia_image_open(paths[i], 0, &image), paths[i]);
    if (system) check(minutia_subject_from_image(system, image, &prints[i].subject), paths[i]);
    else check(verified(image, &prints[i].xyt), paths[i]);
    minutia_image_free(image);
  }

  for (int i = 0; i < count; i++) {
    for (int j = i + 1; j < count; j++) {
      float score;
      struct print *a = &prints[i], *b = &prints[j];
      if (system) check(minutia_system_compare(system, a->subject, b->subject, &score, NULL), mode);
      else score = bozorth_score(&a->xyt, &b->xyt);
      print_name(paths[i]);
      print_name(paths[j]);
      printf("%g\n", score);
    }
    minutia_subject_free(prints[i].subject);
  }
  free(prints);
  minutia_system_free(system);
  return 0;
}
