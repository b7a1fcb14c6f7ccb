#include "check.h"

// The given impression of `count` fingers from `first` on, at positions from 1.
static minutia_impressions *hand(int first, int count, int impression) {
  minutia_impressions *all;
  OK(minutia_impressions_new(&all));
  for (int i = 0; i < count; i++)
    OK(minutia_impressions_add_template(all, prints[(first + i) * IMPRESSIONS + impression].enrolled,
                                        1 + i));
  return all;
}

static minutia_registry *new_registry(const char *name, const uint8_t *key) {
  minutia_registry *registry;
  OPTIONS(registry, options);
  options.create = true;
  options.key = key;
  remove(scratch(name));
  OK(minutia_registry_open(scratch(name), &options, &registry));
  return registry;
}

TEST(people_are_enrolled_checked_identified_and_removed) {
  minutia_registry *registry = new_registry("people.db", NULL);
  minutia_impressions *both = hand(0, 2, 0), *probe = hand(0, 2, 1), *third, *stored;
  OK(minutia_impressions_new(&third));
  FAILS(NO_FINGER, minutia_impressions_add_image(third, blank, 0, NULL));
  FAILS(INVALID_ARGUMENT, minutia_registry_enrol(registry, "bob", third, NULL));
  OK(minutia_impressions_add_image(third, prints[4].image, 0, NULL));
  OK(minutia_registry_enrol(registry, "änn\t", both, NULL));
  OK(minutia_registry_enrol(registry, "bob", third, NULL));
  FAILS(DUPLICATE_FINGER, minutia_registry_enrol(registry, "cat", probe, NULL));
  CHECK(!strcmp(minutia_error_person(), "änn\t"));
  OK(minutia_impressions_add_template(third, prints[6].enrolled, 0));
  FAILS(NOT_ONE_FINGER, minutia_registry_enrol(registry, "bob", third, NULL));
  FAILS(INVALID_ARGUMENT, minutia_registry_enrol(registry, "\xff", both, NULL));

  float score;
  size_t count;
  minutia_person_hit *hits;
  OK(minutia_registry_load(registry));
  OK(minutia_registry_check(registry, "änn\t", probe, &score));
  OK(minutia_registry_identify(registry, probe, NULL, &hits, &count));
  CHECK(count == 1 && !strcmp(hits[0].person, "änn\t") && hits[0].score == score && score > 60);
  minutia_free(hits);

  minutia_person *people;
  OK(minutia_registry_list(registry, &people, &count));
  CHECK(count == 2 && !strcmp(people[0].id, "bob") && people[1].fingers == 2);
  minutia_free(people);

  minutia_template *second;
  minutia_record *record;
  uint8_t position;
  OK(minutia_registry_get(registry, "änn\t", &stored));
  OK(minutia_impressions_get(stored, 1, &second, &position));
  OK(minutia_compare_score(second, prints[3].enrolled, &score));
  CHECK(minutia_impressions_count(stored) == 2 && position == 2 && score > 60);
  OK(minutia_registry_record(registry, "änn\t", &record));
  CHECK(minutia_record_view_count(record) == 2);
  minutia_template_free(second);
  minutia_record_free(record);

  uint64_t left;
  OK(minutia_registry_remove(registry, "änn\t"));
  FAILS(UNKNOWN_PERSON, minutia_registry_check(registry, "änn\t", probe, &score));
  OK(minutia_registry_count(registry, &left));
  CHECK(left == 1);
  minutia_impressions *all[] = {both, probe, third, stored};
  for (size_t i = 0; i < COUNT(all); i++) minutia_impressions_free(all[i]);
  minutia_registry_free(registry);
}

TEST(a_sealed_registry_needs_its_key) {
  uint8_t key[MINUTIA_KEY_BYTES] = {1};
  minutia_registry *registry = new_registry("sealed.db", key), *other;
  minutia_impressions *impressions;
  minutia_file *file;
  OK(minutia_impressions_new(&impressions));
  OK(minutia_file_open(GOLDEN "/texture-v1.template", NULL, &file));
  OK(minutia_impressions_add_file(impressions, file, 2));
  OK(minutia_registry_enrol(registry, "ann", impressions, NULL));
  FAILS(WRONG_KEY, minutia_registry_open(scratch("sealed.db"), NULL, &other));
  OK(minutia_registry_change_key(registry, NULL));
  OK(minutia_registry_open(scratch("sealed.db"), NULL, &other));
  float score;
  OK(minutia_registry_check(other, "ann", impressions, &score));
  CHECK(score > 60);
  minutia_file_free(file);
  minutia_impressions_free(impressions);
  minutia_registry_free(registry);
  minutia_registry_free(other);
}

TEST(an_import_names_its_refusals_and_duplicates_are_found_later) {
  minutia_registry *registry = new_registry("import.db", NULL);
  const char *ids[] = {"ann", "bob", "cat"};
  minutia_impressions *hands[] = {hand(0, 1, 0), hand(1, 1, 0), hand(0, 1, 1)};
  minutia_status results[3];
  OK(minutia_registry_import(registry, ids, (const minutia_impressions *const *)hands, 3, NULL,
                             results));
  CHECK(!results[0] && !results[1] && results[2] == MINUTIA_ERROR_DUPLICATE_FINGER);
  OPTIONS(enrol, options);
  options.allow_duplicates = true;
  OK(minutia_registry_enrol(registry, "cat", hands[2], &options));

  minutia_person_pair *pairs;
  size_t count;
  OK(minutia_registry_dedupe(registry, NULL, &pairs, &count));
  CHECK(count == 1 && !strcmp(pairs[0].people[0], "ann") && !strcmp(pairs[0].people[1], "cat"));
  minutia_free(pairs);
  for (size_t i = 0; i < COUNT(hands); i++) minutia_impressions_free(hands[i]);
  minutia_registry_free(registry);
}

TEST(galleries_are_deduplicated_alone_and_against_each_other) {
  minutia_gallery *all, *halves[IMPRESSIONS];
  OK(minutia_gallery_new(&all));
  for (int i = 0; i < PRINTS; i++) {
    if (i < IMPRESSIONS) OK(minutia_gallery_new(&halves[i]));
    OK(minutia_gallery_add(all, i, prints[i].enrolled));
    OK(minutia_gallery_add(halves[i % IMPRESSIONS], i, prints[i].enrolled));
  }
  OPTIONS(dedupe, options);
  options.threads = 2;
  const minutia_gallery *calls[][2] = {{all, NULL}, {halves[0], halves[1]}, {halves[1], halves[0]}};
  minutia_id_pair *pairs;
  size_t count;
  for (size_t call = 0; call < COUNT(calls); call++) {
    OK(minutia_gallery_dedupe(calls[call][0], calls[call][1], &options, &pairs, &count));
    CHECK(count == FINGERS);
    for (size_t i = 0; i < count; i++)
      CHECK(pairs[i].ids[0] == 2 * i && pairs[i].ids[1] == 2 * i + 1 && pairs[i].cluster == i);
    minutia_free(pairs);
  }
  FAILS(INVALID_ARGUMENT, minutia_gallery_dedupe(all, all, NULL, &pairs, &count));
  OK(minutia_gallery_save(all, scratch("shared.gallery")));
  OK(minutia_gallery_save(halves[0], scratch("shared.gallery")));
  FAILS(FILE_CHANGED, minutia_gallery_save(all, scratch("shared.gallery")));
  minutia_gallery_free(all);
  for (int i = 0; i < IMPRESSIONS; i++) minutia_gallery_free(halves[i]);
}
