#include "check.h"

// The first impressions of fingers `from` up to `to`, under ids from 100.
static minutia_gallery *gallery_of(int from, int to) {
  minutia_gallery *gallery;
  OK(minutia_gallery_new(&gallery));
  for (int i = from; i < to; i++)
    OK(minutia_gallery_add(gallery, 100 + i, prints[i * IMPRESSIONS].enrolled));
  return gallery;
}

// The id that the second impression of `finger` finds, or 0.
static uint64_t identify(const minutia_gallery *gallery, int finger) {
  const minutia_template *probe = prints[finger * IMPRESSIONS + 1].enrolled;
  minutia_hit *hits;
  size_t count;
  OK(minutia_search(gallery, probe, NULL, &hits, &count));
  uint64_t id = count ? hits[0].id : 0;
  if (count) {
    minutia_template *found;
    float score;
    OK(minutia_gallery_get(gallery, id, &found));
    OK(minutia_compare_score(probe, found, &score));
    CHECK(score == hits[0].score);
    minutia_template_free(found);
  }
  minutia_free(hits);
  return id;
}

TEST(a_gallery_is_changed_saved_and_searched) {
  minutia_gallery *gallery = gallery_of(0, 3), *opened;
  CHECK(identify(gallery, 1) == 101 && identify(gallery, 3) == 0);
  FAILS(DUPLICATE_ID, minutia_gallery_add(gallery, 100, prints[6].enrolled));
  FAILS(UNKNOWN_ID, minutia_gallery_remove(gallery, 7));
  OK(minutia_gallery_replace(gallery, 100, prints[6].enrolled));
  OK(minutia_gallery_remove(gallery, 101));
  OK(minutia_gallery_save(gallery, scratch("gallery")));
  FAILS(IO, minutia_gallery_save(gallery, scratch("missing/gallery")));
  minutia_gallery_free(gallery);

  uint64_t *ids;
  size_t count;
  OK(minutia_gallery_open(scratch("gallery"), &opened));
  CHECK(minutia_gallery_count(opened) == 2 && identify(opened, 1) == 0 &&
        identify(opened, 3) == 100);
  OK(minutia_gallery_ids(opened, &ids, &count));
  CHECK(count == 2 && ids[0] + ids[1] == 202);
  minutia_free(ids);
  OK(minutia_gallery_outdated_ids(opened, &ids, &count));
  CHECK(count == 0);
  minutia_free(ids);
  minutia_gallery_free(opened);
  FAILS(MALFORMED, minutia_gallery_open(scratch_file("damaged", "MNTA", 4), &opened));
  SAYS("damaged");
}

TEST(the_parts_of_a_gallery_merge_to_its_answer) {
  minutia_gallery *galleries[] = {gallery_of(0, 2), gallery_of(2, FINGERS), gallery_of(0, FINGERS)};
  OPTIONS(search, options);
  options.min_score = 0;
  options.threads = 2;
  uint8_t *parts[2];
  size_t lengths[2], count, merged_count;
  minutia_hit *hits, *merged;
  for (int i = 0; i < 2; i++)
    OK(minutia_search_part(galleries[i], prints[5].enrolled, &options, &parts[i], &lengths[i]));
  OK(minutia_search(galleries[2], prints[5].enrolled, &options, &hits, &count));
  OK(minutia_search_merge((const uint8_t *const *)parts, lengths, 2, &merged, &merged_count));
  CHECK(count == FINGERS && merged_count == count && hits[0].id == 102);
  for (size_t i = 0; i < count; i++)
    CHECK(hits[i].id == merged[i].id && hits[i].score == merged[i].score);
  lengths[1]--;
  FAILS(MALFORMED,
        minutia_search_merge((const uint8_t *const *)parts, lengths, 2, &merged, &count));
  void *arrays[] = {parts[0], parts[1], hits, merged};
  for (size_t i = 0; i < COUNT(arrays); i++) minutia_free(arrays[i]);
  for (size_t i = 0; i < COUNT(galleries); i++) minutia_gallery_free(galleries[i]);
}
