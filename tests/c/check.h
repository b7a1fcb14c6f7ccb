// What the C tests share. A test registers itself, and the first failed check ends the run.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <minutia.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == MINUTIA_OK)
#define FAILS(code, call) CHECK((call) == MINUTIA_ERROR_##code && *minutia_error_message())
#define SAYS(words) CHECK(strstr(minutia_error_message(), words))

#define OPTIONS(kind, name)      \
  minutia_##kind##_options name; \
  OK(minutia_##kind##_options_init(&name, sizeof name))

#define TEST(name)                                                                     \
  static void name(void);                                                              \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
  static void name(void)

void add_test(const char *name, void (*run)(void));
_Noreturn void fail(const char *file, int line, const char *condition);

enum { FINGERS = 4, IMPRESSIONS = 2, PRINTS = FINGERS * IMPRESSIONS, WIDTH = 320, HEIGHT = 400 };

// Generated prints, finger by finger, which no test changes.
extern struct print {
  char name[8];
  minutia_image *image;
  minutia_point *points;
  size_t count;
  minutia_template *enrolled;
} prints[PRINTS];

extern minutia_image *blank;

// The true minutiae of a print, and then as many false ones. The caller frees them.
minutia_point *candidates_of(const struct print *print);

// How many of `points` lie on a true minutia of `print`.
size_t true_among(const struct print *print, const minutia_point *points, size_t count);

// A path in the folder for scratch files, which lasts until the next call.
const char *scratch(const char *name);
const char *scratch_file(const char *name, const void *bytes, size_t length);

#endif
