// Models of one's own.

#include "check.h"

TEST(an_engine_makes_compares_and_searches_templates_with_its_own_models) {
  minutia_engine *engine;
  CHECK(minutia_engine_open(scratch("no such folder"), &engine) == MINUTIA_ERROR_IO);
  OK(minutia_engine_open(GOLDEN "/v1/models", &engine));
  minutia_template *first, *second;
  OK(minutia_engine_template_from_image(engine, prints[0].image, &first));
  OK(minutia_engine_template_from_points(engine, prints[1].points, prints[1].count, prints[1].image,
                                         0, &second));
  minutia_comparison own, embedded;
  OK(minutia_engine_compare(engine, first, second, &own));
  OK(minutia_compare(first, second, &embedded));
  CHECK(own.used_texture && own.score > 40 && !embedded.used_texture && embedded.score > 40);

  minutia_gallery *empty, *saved;
  OK(minutia_engine_gallery(engine, NULL, &empty));
  OK(minutia_engine_gallery(engine, GOLDEN "/v1/six.gallery", &saved));
  minutia_engine_free(engine);
  OK(minutia_gallery_add(empty, 1, first));
  uint64_t *ids;
  size_t count;
  OK(minutia_gallery_outdated_ids(empty, &ids, &count));
  minutia_free(ids);
  CHECK(count == 0);
  OK(minutia_gallery_outdated_ids(saved, &ids, &count));
  minutia_free(ids);
  CHECK(count == 3);
  minutia_gallery_free(empty);
  minutia_gallery_free(saved);
  minutia_template_free(first);
  minutia_template_free(second);
}
