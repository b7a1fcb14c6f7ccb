// Against NIST's own structures, allocation and matcher.

#include "../../examples/c/nist.h"
#include "check.h"

NIST_GLOBALS

static minutia_status verify_list(MINUTIAE *list, const minutia_image *image,
                                  struct xyt_struct *xyt) {
  return minutia_verify_nbis(list, minutia_image_pixels(image), WIDTH, HEIGHT, 500, NULL, xyt);
}

static void check_ready_for_bozorth3(const struct xyt_struct *xyt) {
  for (int i = 0; i < xyt->nrows; i++) {
    CHECK(xyt->thetacol[i] > -180 && xyt->thetacol[i] <= 180);
    CHECK(i == 0 || xyt->xcol[i - 1] < xyt->xcol[i] ||
          (xyt->xcol[i - 1] == xyt->xcol[i] && xyt->ycol[i - 1] <= xyt->ycol[i]));
  }
}

TEST(a_cleaned_list_keeps_its_neighbours_and_ridge_counts) {
  MINUTIAE *before, *after;
  CHECK(detect(prints[0].image, &before) == 0 && detect(prints[0].image, &after) == 0);
  // The library leaves feature_id alone, so it can carry each entry's old place.
  for (int i = 0; i < after->num; i++) after->list[i]->feature_id = i;
  OK(verify_list(after, prints[0].image, NULL));
  CHECK(after->num >= 10 && after->num < before->num);

  int links = 0, lost = 0;
  for (int i = 0; i < after->num; i++) {
    const MINUTIA *now = after->list[i], *was = before->list[now->feature_id];
    CHECK(abs(now->x - was->x) < 20 && now->ex - now->x == was->ex - was->x);
    CHECK(now->direction >= 0 && now->direction < 32 && now->reliability <= 1);
    int next = 0;
    for (int n = 0; n < was->num_nbrs; n++) {
      int place = 0;
      while (place < after->num && after->list[place]->feature_id != was->nbrs[n]) place++;
      if (place == after->num) {
        lost++;
        continue;
      }
      CHECK(next < now->num_nbrs && now->nbrs[next] == place);
      CHECK(now->ridge_counts[next++] == was->ridge_counts[n]);
    }
    CHECK(next == now->num_nbrs);
    links += next;
  }
  CHECK(links > 0 && lost > 0);
  free_minutiae(before);
  free_minutiae(after);
}

TEST(conversions_agree_with_those_of_nbis) {
  MINUTIAE *list;
  minutia_point *points, *again;
  size_t count;
  CHECK(detect(prints[0].image, &list) == 0);
  OK(minutia_points_from_nbis(list, &points, &count));
  CHECK(count == (size_t)list->num);
  for (size_t i = 0; i < count; i++) {
    int x, y, theta;
    size_t one;
    struct xyt_struct xyt;
    lfs2nist_minutia_XYT(&x, &y, &theta, list->list[i], WIDTH, HEIGHT);
    OK(minutia_points_to_xyt(&points[i], 1, HEIGHT, &xyt));
    CHECK(xyt.xcol[0] == x && xyt.ycol[0] == y && (xyt.thetacol[0] + 360) % 360 == theta);
    CHECK((points[i].kind == MINUTIA_KIND_ENDING) == (list->list[i]->type == RIDGE_ENDING));
    OK(minutia_points_from_xyt(&xyt, HEIGHT, &again, &one));
    CHECK(one == 1 && again->x == points[i].x && again->y == points[i].y);
    CHECK(fabsf(remainderf(again->direction - points[i].direction, 360)) < 0.51f);
    minutia_free(again);
  }
  minutia_free(points);
  free_minutiae(list);
}

TEST(a_long_list_gives_bozorth3_its_best_150) {
  minutia_point points[300];
  for (int i = 0; i < 300; i++)
    points[i] = (minutia_point){299 - i, 5, 7 * i, i % 2 ? 0.9f : 0.1f, 0};
  struct xyt_struct xyt;
  OK(minutia_points_to_xyt(points, COUNT(points), HEIGHT, &xyt));
  CHECK(xyt.nrows == 150);
  for (int i = 0; i < xyt.nrows; i++) CHECK(xyt.xcol[i] == 2 * i);
  check_ready_for_bozorth3(&xyt);
  points[7].y = 1e9f;
  FAILS(INVALID_MINUTIA, minutia_points_to_xyt(points, COUNT(points), HEIGHT, &xyt));
}

TEST(cleaned_lists_and_cleaned_xyt_match_in_bozorth3) {
  struct xyt_struct of_list[3], of_xyt[3];
  for (int i = 0; i < 3; i++) {
    MINUTIAE *list;
    minutia_point *points;
    size_t count;
    CHECK(detect(prints[i].image, &list) == 0);
    OK(minutia_points_from_nbis(list, &points, &count));
    OK(minutia_points_to_xyt(points, count, HEIGHT, &of_xyt[i]));
    OK(minutia_verify_xyt(&of_xyt[i], minutia_image_pixels(prints[i].image), WIDTH, HEIGHT, 500,
                          NULL));
    OK(verify_list(list, prints[i].image, &of_list[i]));
    CHECK(of_list[i].nrows == list->num && abs(of_xyt[i].nrows - list->num) <= 3);
    check_ready_for_bozorth3(&of_list[i]);
    check_ready_for_bozorth3(&of_xyt[i]);
    minutia_free(points);
    free_minutiae(list);
  }
  CHECK(bozorth_main(&of_list[0], &of_xyt[1]) >= 40 && bozorth_main(&of_xyt[0], &of_list[2]) < 25);
}

TEST(a_failure_leaves_the_list_and_the_xyt_as_they_were) {
  MINUTIAE *list;
  CHECK(detect(prints[0].image, &list) == 0);
  int num = list->num;
  MINUTIA *first = list->list[0], *last = list->list[num - 1], copy;
  memcpy(&copy, first, sizeof copy);
  struct xyt_struct xyt = {.nrows = 1, .xcol = {WIDTH + 99}}, xyt_copy = xyt;

  for (int i = 0; i < num; i++) list->list[i]->direction ^= 8;
  FAILS(CANDIDATES_DO_NOT_FIT, verify_list(list, prints[0].image, &xyt));
  for (int i = 0; i < num; i++) list->list[i]->direction ^= 8;
  last->x += WIDTH + 2;
  FAILS(INVALID_MINUTIA, verify_list(list, prints[0].image, &xyt));
  last->x -= WIDTH + 2;
  first->nbrs[0] += num;
  FAILS(INVALID_MINUTIA, verify_list(list, prints[0].image, &xyt));
  first->nbrs[0] -= num;
  MINUTIA *wrong[] = {NULL, first};
  for (size_t i = 0; i < COUNT(wrong); i++) {
    list->list[num - 1] = wrong[i];
    FAILS(INVALID_MINUTIA, verify_list(list, prints[0].image, &xyt));
  }
  list->list[num - 1] = last;
  FAILS(NULL, verify_list(list, NULL, &xyt));
  FAILS(NULL, verify_list(NULL, prints[0].image, &xyt));
  CHECK(list->num == num && list->list[0] == first && memcmp(first, &copy, sizeof copy) == 0);

  const uint8_t *pixels = minutia_image_pixels(prints[0].image);
  FAILS(INVALID_MINUTIA, minutia_verify_xyt(&xyt, pixels, WIDTH, HEIGHT, 500, NULL));
  CHECK(memcmp(&xyt, &xyt_copy, sizeof xyt) == 0);
  xyt.nrows = 201;
  FAILS(LIMIT_EXCEEDED, minutia_verify_xyt(&xyt, pixels, WIDTH, HEIGHT, 500, NULL));
  xyt.nrows = -1;
  FAILS(INVALID_ARGUMENT, minutia_verify_xyt(&xyt, pixels, WIDTH, HEIGHT, 500, NULL));
  FAILS(NULL, minutia_verify_xyt(NULL, pixels, WIDTH, HEIGHT, 500, NULL));

  OK(verify_list(list, blank, &xyt));
  CHECK(list->num == 0 && xyt.nrows == 0);
  OK(verify_list(list, prints[0].image, &xyt));
  free_minutiae(list);
}

TEST(the_twist_finds_the_rotation_that_bozorth3_does_not_give) {
  OPTIONS(system, options);
  options.extractor = mindtct;
  options.matcher = bozorth3;
  options.verify = options.twist = true;
  options.twist_high = 10000;
  minutia_system *system;
  minutia_image *turned;
  minutia_subject *probe, *reference;
  OK(minutia_system_new(&options, &system));
  OK(minutia_image_rotate(prints[0].image, 40, &turned));
  OK(minutia_subject_from_image(system, prints[0].image, &probe));
  OK(minutia_subject_from_image(system, turned, &reference));
  minutia_image_free(turned);

  float score, again;
  minutia_report report;
  OK(minutia_system_compare(system, probe, reference, &score, &report));
  CHECK(report.outcome == MINUTIA_TWIST_DONE && fabsf(report.rotation - 40) < 5);
  CHECK(score == report.score && report.second > 40 && report.extractions > 0);
  OK(minutia_system_compare(system, probe, reference, &again, &report));
  CHECK(again == score && report.extractions == 0);
  minutia_system_free(system);
  minutia_subject_free(probe);
  minutia_subject_free(reference);
}
