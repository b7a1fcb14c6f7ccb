#include "check.h"

static bool same_pixels(const minutia_image *a, const minutia_image *b) {
  return minutia_image_width(b) == WIDTH && minutia_image_height(b) == HEIGHT &&
         memcmp(minutia_image_pixels(a), minutia_image_pixels(b), WIDTH * HEIGHT) == 0;
}

TEST(strided_rows_need_no_padding_after_the_last) {
  enum { STRIDE = WIDTH + 13 };
  uint8_t *padded = calloc(STRIDE * (HEIGHT - 1) + WIDTH, 1);
  for (int row = 0; row < HEIGHT; row++)
    memcpy(padded + row * STRIDE, minutia_image_pixels(prints[0].image) + row * WIDTH, WIDTH);
  minutia_image *image;
  OK(minutia_image_new(padded, WIDTH, HEIGHT, STRIDE, 500, &image));
  free(padded);
  CHECK(same_pixels(prints[0].image, image));
  minutia_image_free(image);
}

TEST(bad_pixels_are_refused) {
  uint8_t pixels[4] = {0};
  minutia_image *image = NULL;
  FAILS(NULL, minutia_image_new(NULL, 2, 2, 2, 500, &image));
  FAILS(INVALID_IMAGE, minutia_image_new(pixels, 0, 0, 0, 500, &image));
  FAILS(INVALID_IMAGE, minutia_image_new(pixels, 2, 2, 1, 500, &image));
  FAILS(INVALID_IMAGE, minutia_image_new(pixels, 2, 2, 2, NAN, &image));
  FAILS(INVALID_ARGUMENT, minutia_image_new(pixels, 2, 2, (size_t)-2, 500, &image));
  FAILS(INVALID_ARGUMENT, minutia_image_rotate(blank, NAN, &image));
  CHECK(!image);

  minutia_template *print;
  OK(minutia_image_new(pixels, 1, 1, 1, 500, &image));
  FAILS(NO_FINGER, minutia_template_from_image(image, &print));
  minutia_image_free(image);
}

TEST(a_file_gives_its_pixels_and_says_where_the_resolution_came_from) {
  uint8_t *png;
  size_t length;
  minutia_image *image;
  OK(minutia_image_to_png(prints[0].image, &png, &length));
  OK(minutia_image_open(scratch_file("caf\xe9.png", png, length), 0, &image));
  CHECK(same_pixels(prints[0].image, image));
  CHECK(minutia_image_dpi_source(image) == MINUTIA_DPI_FROM_FILE);
  minutia_image_free(image);

  OK(minutia_image_from_bytes(png, length, 569, &image));
  CHECK(minutia_image_dpi(image) == 569 &&
        minutia_image_dpi_source(image) == MINUTIA_DPI_FROM_CALLER);
  minutia_image_free(image);

  const char pgm[] = "P5 2 2 255 abcd";
  OK(minutia_image_from_bytes((const uint8_t *)pgm, strlen(pgm), 0, &image));
  CHECK(minutia_image_dpi(image) == 500 && minutia_image_dpi_source(image) == MINUTIA_DPI_ASSUMED);
  minutia_image_free(image);

  FAILS(MALFORMED, minutia_image_from_bytes(png, length / 2, 0, &image));
  FAILS(IO, minutia_image_open(scratch("missing.png"), 0, &image));
  SAYS("missing.png");
  FAILS(NULL, minutia_image_open(NULL, 0, &image));
  minutia_free(png);
}

TEST(a_quarter_turn_is_lossless_and_points_follow_it) {
  const struct print *print = &prints[0];
  minutia_image *turned, *back;
  OK(minutia_image_rotate(print->image, 90, &turned));
  OK(minutia_image_rotate(turned, -90, &back));
  CHECK(minutia_image_width(turned) == HEIGHT && same_pixels(print->image, back));

  minutia_point *moved, *returned;
  size_t count;
  OK(minutia_image_rotate_points(print->image, 90, false, print->points, print->count, &moved,
                                 &count));
  CHECK(fabsf(moved[0].x - print->points[0].y) < 0.01f);
  OK(minutia_image_rotate_points(print->image, 90, true, moved, count, &returned, &count));
  CHECK(true_among(print, returned, count) == print->count);
  minutia_free(moved);
  minutia_free(returned);
  minutia_image_free(turned);
  minutia_image_free(back);
}

TEST(rescaled_and_enhanced_prints_match_their_source) {
  minutia_image *images[2];
  OK(minutia_image_rescale(prints[0].image, 1000, &images[0]));
  OK(minutia_image_enhance(prints[0].image, &images[1]));
  CHECK(minutia_image_width(images[0]) == 2 * WIDTH && !same_pixels(prints[0].image, images[1]));
  for (size_t i = 0; i < COUNT(images); i++) {
    minutia_template *print;
    float score;
    OK(minutia_template_from_image(images[i], &print));
    OK(minutia_compare_score(prints[0].enrolled, print, &score));
    CHECK(score > 40);
    minutia_template_free(print);
    minutia_image_free(images[i]);
  }
}
