// The fingers in an image, and what is wrong with them.

#include "check.h"

// `image` with its contrast divided by `divisor`.
static minutia_image *faded(const minutia_image *image, int divisor) {
  static uint8_t pixels[WIDTH * HEIGHT];
  for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = 200 + minutia_image_pixels(image)[i] / divisor;
  minutia_image *faint;
  OK(minutia_image_new(pixels, WIDTH, HEIGHT, WIDTH, 500, &faint));
  return faint;
}

TEST(two_fingers_come_back_from_left_to_right_and_give_no_single_template) {
  static uint8_t pixels[HEIGHT][2][WIDTH];
  for (int y = 0; y < HEIGHT; y++)
    for (int side = 0; side < 2; side++)
      memcpy(pixels[y][side], minutia_image_pixels(prints[side * IMPRESSIONS].image) + y * WIDTH, WIDTH);
  minutia_image *image;
  minutia_template *print;
  minutia_fingers *fingers;
  minutia_finger finger;
  OK(minutia_image_new(pixels[0][0], 2 * WIDTH, HEIGHT, 2 * WIDTH, 500, &image));
  FAILS(BAD_CAPTURE, minutia_template_from_image(image, &print));
  CHECK(minutia_error_fault() == MINUTIA_FAULT_SEVERAL_FINGERS);
  OK(minutia_fingers_find(image, NULL, &fingers));
  CHECK(minutia_fingers_count(fingers) == 2);
  for (size_t side = 0; side < 2; side++) {
    float score;
    OK(minutia_fingers_get(fingers, side, &finger));
    CHECK((finger.x + finger.width / 2) / WIDTH == side && !finger.faults && finger.quality > 0.7);
    OK(minutia_fingers_template(fingers, side, &print));
    OK(minutia_compare_score(print, prints[side * IMPRESSIONS + 1].enrolled, &score));
    CHECK(score > 40);
    minutia_template_free(print);
  }
  FAILS(INVALID_ARGUMENT, minutia_fingers_get(fingers, 2, &finger));
  CHECK(minutia_error_fault() == 0);
  minutia_fingers_free(fingers);
  minutia_image_free(image);
}

TEST(a_faint_print_is_refused_in_words_unless_the_sensor_is_known_to_be_faint) {
  minutia_image *faint = faded(prints[0].image, 16), *allowed;
  minutia_template *print;
  char *text;
  FAILS(BAD_CAPTURE, minutia_template_from_image(faint, &print));
  OK(minutia_fault_text(minutia_error_fault(), &text));
  CHECK(strstr(text, "too faint: press") == text);
  minutia_free(text);
  OK(minutia_image_with_sensor(faint, true, 1, &allowed));
  OK(minutia_template_from_image(allowed, &print));
  minutia_template_free(print);
  minutia_image_free(allowed);
  minutia_image_free(faint);
}

TEST(the_scale_of_a_misstated_print_is_found) {
  minutia_image *image;
  minutia_template *print;
  float score, scale;
  OK(minutia_image_new(minutia_image_pixels(prints[0].image), WIDTH, HEIGHT, WIDTH, 300, &image));
  OK(minutia_template_from_image(image, &print));
  OK(minutia_compare_score(print, prints[1].enrolled, &score));
  OK(minutia_compare_scale(print, prints[1].enrolled, &scale));
  CHECK(score > 40 && fabsf(scale - 1) < 0.05);
  minutia_template_free(print);
  minutia_image_free(image);
}
