// Input past a limit is refused under a cap on memory and time: `limits SCRATCH-FILE`.

#include <assert.h>
#include <minutia.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define REFUSED(call) assert((call) == MINUTIA_ERROR_LIMIT_EXCEEDED)

int main(int argc, char **argv) {
  assert(argc == 2);
  assert(setrlimit(RLIMIT_AS, &(struct rlimit){128 << 20, 128 << 20}) == 0);
  assert(setrlimit(RLIMIT_CPU, &(struct rlimit){2, 2}) == 0);

  // The refusals come before any read, so one value stands for each huge array.
  uint8_t pixel = 0, *bytes;
  minutia_point point = {0}, *points;
  minutia_image *image;
  minutia_template *print;
  minutia_samples *samples;
  float *floats;
  size_t count;
  REFUSED(minutia_image_new(&pixel, 100000, 100000, 100000, 500, &image));
  REFUSED(
      minutia_image_new(&pixel, MINUTIA_MAX_SIDE, MINUTIA_MAX_SIDE, MINUTIA_MAX_SIDE, 500, &image));
  REFUSED(minutia_image_from_bytes((const uint8_t *)"P5 60000 60000 255 ", 19, 0, &image));
  assert(minutia_image_new(&pixel, 1, 1, 1, 500, &image) == MINUTIA_OK);
  REFUSED(minutia_verify(image, &point, MINUTIA_MAX_MINUTIAE + 1, NULL, &points, &count, NULL));
  REFUSED(minutia_template_from_points(&point, SIZE_MAX, NULL, 500, &print));
  REFUSED(minutia_patches(image, &point, 1, SIZE_MAX, 1, &floats, &count));
  REFUSED(minutia_samples_new(&point.x, 1, 1 << 30, &pixel, &samples));
  minutia_image_free(image);

  // An image, a record, a model and a text, each of 2 GB that take no room on the disk.
  const char *starts[] = {"P5 2 2 255 ", "FMR", "MNTAVCNV", "1 2 3\n"};
  for (int kind = 0; kind < 4; kind++) {
    FILE *file = fopen(argv[1], "wb");
    assert(file);
    for (int line = 0; line < (kind == 3 ? 10000 : 1); line++) fputs(starts[kind], file);
    assert(fclose(file) == 0 && truncate(argv[1], 2000000000) == 0);
    REFUSED(minutia_read_file(argv[1], &bytes, &count));
  }
  return remove(argv[1]);
}
