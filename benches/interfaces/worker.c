/* The jobs of main.rs through the C ABI: one from each line, whose words are parted by tabs. */

#include <minutia.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(minutia_status status) {
  if (!status) return;
  fprintf(stderr, "%s\n", minutia_error_message());
  exit(2);
}

static const char *word(void) { return strtok(NULL, "\t\n"); }

static minutia_image *image_of(const char *path) {
  minutia_image *image = NULL;
  must(minutia_image_open(path, 0, &image));
  return image;
}

/* Of the files that are left on the line. */
static minutia_impressions *impressions(void) {
  minutia_impressions *all = NULL;
  must(minutia_impressions_new(&all));
  for (const char *path; (path = word());) {
    minutia_image *image = NULL;
    minutia_file *file = NULL;
    if (strstr(path, ".png")) {
      must(minutia_impressions_add_image(all, image = image_of(path), 0, NULL));
    } else {
      must(minutia_file_open(path, NULL, &file));
      must(minutia_impressions_add_file(all, file, 0));
    }
    minutia_image_free(image);
    minutia_file_free(file);
  }
  return all;
}

static void with_registry(const char *job) {
  minutia_registry *registry = NULL;
  minutia_impressions *given = NULL;
  minutia_person_hit *hits = NULL;
  minutia_person_pair *pairs = NULL;
  size_t count;
  float score;
  must(minutia_registry_open(word(), NULL, &registry));
  if (!strcmp(job, "dedupe")) {
    must(minutia_registry_dedupe(registry, NULL, &pairs, &count));
  } else if (!strcmp(job, "identify")) {
    must(minutia_registry_identify(registry, given = impressions(), NULL, &hits, &count));
  } else {
    const char *person = word();
    given = impressions();
    must(!strcmp(job, "enrol") ? minutia_registry_enrol(registry, person, given, NULL)
                               : minutia_registry_check(registry, person, given, &score));
  }
  minutia_free(hits);
  minutia_free(pairs);
  minutia_impressions_free(given);
  minutia_registry_free(registry);
}

int main(void) {
  for (char line[65536]; fgets(line, sizeof line, stdin); puts("done"), fflush(stdout)) {
    const char *job = strtok(line, "\t");
    if (!strcmp(job, "inspect")) {
      minutia_file *file = NULL;
      must(minutia_file_open(word(), NULL, &file));
      minutia_file_free(file);
    } else if (!strcmp(job, "compare")) {
      minutia_image *first = image_of(word());
      minutia_image *second = image_of(word());
      minutia_comparison comparison;
      must(minutia_compare_images(first, second, &comparison));
      minutia_image_free(first);
      minutia_image_free(second);
    } else {
      with_registry(job);
    }
  }
}
