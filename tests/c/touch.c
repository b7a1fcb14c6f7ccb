// A finger that is enrolled from touches.

#include "check.h"

enum { SIDE = 112 };

static minutia_image *touch_of(const struct print *print, int x, int y) {
  minutia_image *touch;
  OK(minutia_image_new(minutia_image_pixels(print->image) + y * WIDTH + x, SIDE, SIDE, WIDTH, 500, &touch));
  return touch;
}

static minutia_addition add(minutia_enrolled *finger, int x, int y) {
  minutia_image *touch = touch_of(&prints[0], x, y);
  minutia_addition added;
  OK(minutia_enrolled_add(finger, touch, &added));
  minutia_image_free(touch);
  return added;
}

TEST(touches_enrol_a_finger_that_is_stored_matches_and_learns) {
  minutia_enrolled *finger, *stored;
  minutia_addition added;
  OK(minutia_enrolled_new(NULL, &finger));
  FAILS(NO_FINGER, minutia_enrolled_add(finger, blank, &added));
  CHECK(minutia_enrolled_completeness(finger) == 0);
  added = add(finger, 80, 120);
  CHECK(added.new_share > 0.99 && !added.stitched && !added.too_alike);
  CHECK(add(finger, 83, 124).too_alike);
  added = add(finger, 120, 130);
  CHECK(added.stitched && !added.too_alike && added.completeness == minutia_enrolled_completeness(finger));

  uint8_t *bytes;
  size_t length;
  OK(minutia_enrolled_to_bytes(finger, &bytes, &length));
  FAILS(MALFORMED, minutia_enrolled_from_bytes(bytes, length - 1, NULL, &stored));
  OK(minutia_enrolled_from_bytes(bytes, length, NULL, &stored));

  minutia_image *own = touch_of(&prints[0], 100, 160), *other = touch_of(&prints[IMPRESSIONS], 100, 160);
  minutia_touch_comparison before, result;
  OK(minutia_enrolled_compare(finger, own, &before));
  CHECK(before.score > 60 && !before.learnt && before.overlap < 0.9);
  OK(minutia_enrolled_compare_and_learn(stored, other, &result));
  CHECK(result.score < 40 && !result.learnt);
  OK(minutia_enrolled_compare_and_learn(stored, own, &result));
  CHECK(result.score == before.score && result.learnt);
  CHECK(minutia_enrolled_completeness(stored) > minutia_enrolled_completeness(finger));

  minutia_impressions *impressions;
  minutia_enrolled *copy;
  minutia_template *print;
  uint8_t position;
  OK(minutia_impressions_new(&impressions));
  OK(minutia_impressions_add_enrolled(impressions, finger, 2));
  FAILS(INVALID_ARGUMENT, minutia_impressions_get(impressions, 0, &print, NULL));
  OK(minutia_impressions_get_enrolled(impressions, 0, &copy, &position));
  CHECK(position == 2 && minutia_enrolled_completeness(copy) == minutia_enrolled_completeness(finger));
  minutia_enrolled_free(copy);
  minutia_impressions_free(impressions);
  minutia_image_free(own);
  minutia_image_free(other);
  minutia_free(bytes);
  minutia_enrolled_free(stored);
  minutia_enrolled_free(finger);
}

TEST(a_small_image_is_compared_with_a_whole_one_by_its_ridges) {
  minutia_image *own = touch_of(&prints[0], 100, 160), *other = touch_of(&prints[IMPRESSIONS], 100, 160);
  minutia_comparison result;
  OK(minutia_compare_images(own, prints[0].image, &result));
  CHECK(result.score > 60);
  OK(minutia_compare_images(other, prints[0].image, &result));
  CHECK(result.score < 40);
  FAILS(NO_FINGER, minutia_compare_images(blank, prints[0].image, &result));
  minutia_image_free(own);
  minutia_image_free(other);
}
