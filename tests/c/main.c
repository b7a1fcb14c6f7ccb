// Runs the tests: `tests FOLDER [PART OF A NAME]`, with a folder for scratch files.

#include "check.h"

static struct {
  const char *name;
  void (*run)(void);
} tests[128];
static size_t test_count;
static const char *folder;

struct print prints[PRINTS];
minutia_image *blank;

void add_test(const char *name, void (*run)(void)) {
  CHECK(test_count < COUNT(tests));
  tests[test_count].name = name;
  tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, condition,
          minutia_error_message());
  _Exit(1);
}

minutia_point *candidates_of(const struct print *print) {
  minutia_point *points = minutia_alloc(2 * print->count * sizeof *points);
  for (size_t i = 0; i < print->count; i++) {
    minutia_point *twin = &points[print->count + i];
    *twin = points[i] = print->points[i];
    twin->x += twin->x < WIDTH / 2 ? 19 : -19;
    twin->y += twin->y < HEIGHT / 2 ? 17 : -17;
    twin->direction += 90;
  }
  return points;
}

size_t true_among(const struct print *print, const minutia_point *points, size_t count) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    bool is_true = false;
    for (const minutia_point *p = print->points; p < print->points + print->count; p++)
      is_true |= hypotf(p->x - points[i].x, p->y - points[i].y) <= 12 &&
                 fabsf(remainderf(p->direction - points[i].direction, 360)) <= 30;
    found += is_true;
  }
  return found;
}

const char *scratch(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

const char *scratch_file(const char *name, const void *bytes, size_t length) {
  FILE *file = fopen(scratch(name), "wb");
  CHECK(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
  return scratch(name);
}

int main(int argc, char **argv) {
  CHECK(argc == 2 || argc == 3);
  folder = argv[1];
  static uint8_t white[WIDTH * HEIGHT];
  memset(white, 255, sizeof white);
  OK(minutia_image_new(white, WIDTH, HEIGHT, WIDTH, 500, &blank));
  for (int i = 0; i < PRINTS; i++) {
    struct print *print = &prints[i];
    int finger = 1 + i / IMPRESSIONS, impression = i % IMPRESSIONS;
    snprintf(print->name, sizeof print->name, "%d_%d", finger, impression);
    OK(minutia_image_generate(finger, impression, &print->image, &print->points, &print->count));
    OK(minutia_template_from_image(print->image, &print->enrolled));
  }

  size_t passed = 0;
  for (size_t i = 0; i < test_count; i++) {
    if (argc == 3 && !strstr(tests[i].name, argv[2])) continue;
    printf("%s\n", tests[i].name);
    fflush(stdout);
    tests[i].run();
    passed++;
  }
  CHECK(passed > 0);
  printf("%zu passed, 0 failed\n", passed);
  return 0;
}
