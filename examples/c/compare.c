// From two image files to a decision.
//
//     cc compare.c $(pkg-config --cflags --libs minutia) -o compare

#include <minutia.h>
#include <stdio.h>

static minutia_status enrol(const char *path, minutia_template **print) {
  minutia_image *image = NULL;
  minutia_status status = minutia_image_open(path, 0, &image);
  if (status) fprintf(stderr, "%s\n", minutia_error_message());
  else if ((status = minutia_template_from_image(image, print)))
    fprintf(stderr, "%s: %s\n", path, minutia_error_message());
  minutia_image_free(image);
  return status;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s IMAGE IMAGE\n", argv[0]);
    return 1;
  }
  minutia_template *a = NULL, *b = NULL;
  minutia_comparison result;
  bool failed = enrol(argv[1], &a) || enrol(argv[2], &b) || minutia_compare(a, b, &result);
  if (!failed) {
    bool same = result.score >= minutia_score_for_rate(1e-4);
    printf("%.1f %s %.0f\n", result.score, same ? "match" : "no-match", result.rotation);
  }
  minutia_template_free(a);
  minutia_template_free(b);
  return failed;
}
